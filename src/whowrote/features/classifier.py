"""A transformer that classifies text, loaded by name and run over text of any length."""

import re
from collections.abc import Sequence
from pathlib import Path
from threading import Lock
from typing import Any

import numpy as np
import torch
import transformers

from whowrote.arrays import Array
from whowrote.neural.finetuning import device, reduced_precision
from whowrote.neural.loading import loading, quietly
from whowrote.progress import track

_MOST_TOKENS = 512
# Settings by which a configuration file could have transformers fetch and run code.
_CODE_SETTINGS = re.compile("auto_map|implementation|quantiz|kernel(?!_size)|custom")
_WORTH_PROGRESS = 100
# One pass already uses every core, and tokenizers cannot be shared between threads.
_ONE_AT_A_TIME = Lock()


def _without_code(settings: dict[str, Any]) -> dict[str, Any]:
    return {
        key: _without_code(value) if isinstance(value, dict) else value
        for key, value in settings.items()
        if not _CODE_SETTINGS.search(str(key))
    }


class SequenceClassifier:
    """A Hub model or local folder, of an architecture that transformers itself has.

    With `labels`, a head of another size is replaced by a new one; `trained` tells whether the
    head came with the model. With `safetensors_only`, no other weights file is opened.
    """

    def __init__(
        self, name: str | Path, *, labels: int | None = None, safetensors_only: bool = False
    ) -> None:
        with loading(name), torch.random.fork_rng([]):
            torch.manual_seed(0)
            settings, _ = transformers.PretrainedConfig.get_config_dict(name)
            if "model_type" not in settings:
                raise ValueError("it has no config.json that names a model type")
            config: Any = transformers.AutoConfig.for_model(**_without_code(settings))
            config.num_labels = labels or config.num_labels
            self.network, report = transformers.AutoModelForSequenceClassification.from_pretrained(
                name,
                config=config,
                dtype=torch.float32,
                trust_remote_code=False,
                use_safetensors=safetensors_only or None,
                ignore_mismatched_sizes=labels is not None,
                output_loading_info=True,
            )
            self.tokenizer = transformers.AutoTokenizer.from_pretrained(
                name, config=config, trust_remote_code=False
            )
        self.trained = not (report["missing_keys"] or report["mismatched_keys"])
        self.labels = [str(config.id2label[label]).lower() for label in range(config.num_labels)]
        # RoBERTa reserves two of its positions.
        positions = getattr(config, "max_position_embeddings", _MOST_TOKENS + 2) - 2
        self._limit = min(_MOST_TOKENS, positions, self.tokenizer.model_max_length)
        self.network.to(device()).eval()

    def rename(self, labels: list[str]) -> None:
        """Give the labels new names, which are saved with the model."""
        self.labels = labels
        self.network.config.id2label = dict(enumerate(labels))
        self.network.config.label2id = {label: number for number, label in enumerate(labels)}

    def save(self, folder: Path) -> None:
        """Write the weights as safetensors, with the configuration and the tokenizer."""
        with quietly():
            self.network.save_pretrained(folder)
            self.tokenizer.save_pretrained(folder)

    def pieces(self, text: str) -> list[list[int]]:
        """Return the text's token numbers, in as many even pieces as the model needs."""
        encoded = self.tokenizer(
            text, split_special_tokens=True, return_special_tokens_mask=True, verbose=False
        )
        numbers, own = (
            encoded["input_ids"],
            np.flatnonzero(np.equal(encoded["special_tokens_mask"], 0)),
        )
        if len(numbers) <= self._limit:
            return [numbers]
        before, after = numbers[: own[0]], numbers[own[-1] + 1 :]
        count = -(-len(own) // (self._limit - len(before) - len(after)))
        return [
            [*before, *numbers[at[0] : at[-1] + 1], *after] for at in np.array_split(own, count)
        ]

    def read(self, texts: Sequence[str]) -> list[tuple[Array, Array]]:
        """Return each text's logits and the last hidden state of its first token.

        Both are means over the text's pieces. Pieces go through one at a time, since padding
        would make the rounding depend on the other texts.
        """
        readings = {}
        with _ONE_AT_A_TIME, torch.no_grad(), reduced_precision():
            pieces = [self.pieces(text) for text in texts]
            # A CPU kernel is compiled for each length, and only the latest few are kept.
            order = sorted(range(len(texts)), key=lambda row: len(pieces[row][0]))
            for row in track(order, "Reading") if len(order) > _WORTH_PROGRESS else order:
                logits, states = zip(*map(self._forward, pieces[row]), strict=True)
                readings[row] = np.mean(logits, 0), np.mean(states, 0)
        return [readings[row] for row in range(len(texts))]

    def _forward(self, piece: list[int]) -> tuple[Array, Array]:
        output = self.network(torch.tensor([piece], device=device()), output_hidden_states=True)
        logits, state = output.logits[0], output.hidden_states[-1][0, 0]
        return logits.float().cpu().numpy(), state.float().cpu().numpy().copy()
