"""How surprising each token is to a small language model and to its instruction-tuned twin."""

from dataclasses import dataclass
from functools import cache
from typing import Any, ClassVar

import numpy as np

from whowrote.arrays import Array, Columns
from whowrote.errors import require
from whowrote.neural.windows import Reader
from whowrote.parts import Member
from whowrote.text.batch import Batch

_NAMES = ("surprise", "twin_surprise", "entropy", "twin_entropy", "cross_entropy", "log_rank")
_WINDOW, _OVERLAP = 512, 64
_MOST_SURPRISE = 14.0  # one typo or rare name must not outweigh a sentence
_CHUNK = 16  # so many tokens' distributions stay in the processor's cache


@dataclass(eq=False)
class Surprise(Member):
    """Each column is a sentence's mean over its tokens, in nats.

    A model's text is less surprising than the reader's own uncertainty (entropy) predicts.
    `cross_entropy` is the model's surprise at the tokens that its twin expects.
    """

    name: ClassVar[str] = "surprise"
    features: ClassVar[bool] = True
    model: str = "HuggingFaceTB/SmolLM2-135M"
    twin: str = "HuggingFaceTB/SmolLM2-135M-Instruct"

    def __post_init__(self) -> None:
        require("deep", "torch", "transformers")

    def columns(self, batch: Batch) -> Columns:
        tokenizer = _language_model(self.model)[0].backend_tokenizer
        reader = Reader(tokenizer, self._read, _WINDOW, _OVERLAP, len(_NAMES), workers=1)
        means = reader.sentence_means(batch, f"{self.name} {self.model} {self.twin}")
        return dict(zip(_NAMES, means.T.astype(float), strict=True))

    def notes(self) -> list[str]:
        return ["The two language models are downloaded from Hugging Face on first use."]

    def _read(self, ids: Array) -> Array:
        import torch

        (tokenizer, model), (_, twin) = _language_model(self.model), _language_model(self.twin)
        tokens = torch.tensor([tokenizer.bos_token_id, *ids.tolist()], device=model.device)
        rows = []
        with torch.inference_mode():
            logits = [lm(tokens[None, :-1], use_cache=False).logits[0] for lm in (model, twin)]
            for start in range(0, len(ids), _CHUNK):
                own, other = (x[start : start + _CHUNK].float().log_softmax(1) for x in logits)
                actual = tokens[1:][start : start + _CHUNK, None]
                seen, seen_by_twin = own.gather(1, actual), other.gather(1, actual)
                expected = other.exp()
                figures = (
                    -seen[:, 0].clamp(min=-_MOST_SURPRISE),
                    -seen_by_twin[:, 0].clamp(min=-_MOST_SURPRISE),
                    -(own.exp() * own).sum(1),
                    -(expected * other).sum(1),
                    -(expected * own).sum(1),
                    (own >= seen).sum(1).log(),
                )
                rows.append(torch.stack(figures, 1).cpu().numpy())
        return np.concatenate(rows)


@cache
def _language_model(name: str) -> tuple[Any, Any]:
    import torch
    from transformers import AutoModelForCausalLM, AutoTokenizer

    from whowrote.neural.finetuning import device, has_bfloat16
    from whowrote.neural.loading import loading

    dtype = torch.bfloat16 if has_bfloat16() else torch.float32
    with loading(name):
        model: Any = AutoModelForCausalLM.from_pretrained(
            name, dtype=dtype, use_safetensors=True, trust_remote_code=False
        )
        tokenizer = AutoTokenizer.from_pretrained(name, trust_remote_code=False)
    return tokenizer, model.to(device()).eval()
