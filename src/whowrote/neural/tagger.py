"""Fine-tunes an encoder to say of every token whether a machine wrote it."""

from functools import lru_cache
from typing import Any

import numpy as np
import torch
from tokenizers import Tokenizer
from transformers import AutoConfig, AutoModel, AutoTokenizer

from whowrote.arrays import Array
from whowrote.curation.crops import Crops
from whowrote.neural.finetuning import device, finetune
from whowrote.neural.loading import loading
from whowrote.neural.windows import encode

_STEP_TOKENS = 2048
_POOL_CROPS, _POOL_STEPS = 1600, 50
_SYNONYM_CROPS, _SYNONYM_RATE, _SYNONYMS = 0.1, 0.08, 4
_SMOOTHING = 0.02
_Example = tuple[Array, Array]


class Tagger(torch.nn.Module):
    """An encoder with one logit for each token."""

    def __init__(self, base: str, frozen_layers: int) -> None:
        super().__init__()
        torch.manual_seed(0)
        with loading(base):
            config = AutoConfig.from_pretrained(base)
            # No crop is seen twice, so dropout would only cost time.
            config.update({name: 0.0 for name in config.to_dict() if name.endswith("dropout_prob")})
            self.encoder = AutoModel.from_pretrained(base, config=config, dtype=torch.float32)
            self.tokenizer: Tokenizer = AutoTokenizer.from_pretrained(base).backend_tokenizer
        # On short crops a CPU trains quicker without the fused attention, and ONNX needs it plain.
        self.encoder.set_attn_implementation("eager")
        self.head = torch.nn.Linear(config.hidden_size, 1)
        self.tokenizer.no_padding()
        self.tokenizer.no_truncation()
        frozen = ("embeddings.", "pooler.", *(f".layer.{n}." for n in range(frozen_layers)))
        for name, parameter in self.encoder.named_parameters():
            parameter.requires_grad = not any(part in name for part in frozen)

    def forward(
        self, ids: torch.Tensor, mask: torch.Tensor | None = None
    ) -> tuple[torch.Tensor, torch.Tensor]:
        hidden = self.encoder(input_ids=ids, attention_mask=mask).last_hidden_state
        return self.head(hidden)[..., 0], hidden


def train(tagger: Tagger, crops: Crops, *, window: int, steps: int, rate: float, job: Any) -> None:
    """Fine-tune on random crops."""
    synonyms = _nearest_words(tagger)
    opening, closing = tagger.tokenizer.encode("").ids

    @lru_cache(maxsize=1)
    def pool(number: int) -> list[list[_Example]]:
        """Return batches of crops of like length, which need hardly any padding."""
        random = np.random.default_rng(number)
        examples = []
        for crop in crops.draw(_POOL_CROPS, int(0.8 * window), random):
            encoded = encode(tagger.tokenizer, [text for text, _ in crop])
            ids, sentence = (column[: window - 2] for column in encoded)
            if random.random() < _SYNONYM_CROPS:
                swapped = synonyms[ids, random.integers(_SYNONYMS, size=len(ids))]
                ids = np.where(random.random(len(ids)) < _SYNONYM_RATE, swapped, ids)
            if len(ids):
                labels = np.array([label for _, label in crop])[sentence]
                examples.append((np.array([opening, *ids, closing]), labels))
        examples.sort(key=lambda example: len(example[0]))
        batch_of = np.cumsum([len(ids) for ids, _ in examples]) // _STEP_TOKENS
        batches = [[examples[n] for n in np.flatnonzero(batch_of == b)] for b in set(batch_of)]
        return [batches[n] for n in random.permutation(len(batches))]

    def loss_at(step: int) -> torch.Tensor:
        batches = pool(step // _POOL_STEPS)
        batch = batches[step % _POOL_STEPS % len(batches)]
        # Few distinct shapes, because the CPU's matrix routines are compiled for each one.
        shape = (len(batch), min(window, -(-len(batch[-1][0]) // 4) * 4))
        ids, mask = np.full(shape, closing), np.zeros(shape, np.int64)
        targets, weights = np.zeros((2, *shape), np.float32)
        for row, (tokens, labels) in enumerate(batch):
            ids[row, : len(tokens)], mask[row, : len(tokens)] = tokens, 1
            targets[row, 1 : len(tokens) - 1] = np.abs(labels - _SMOOTHING)
            weights[row, 1 : len(tokens) - 1] = 1
        tensors = [torch.from_numpy(a).to(device()) for a in (ids, mask, targets, weights)]
        logits = tagger(*tensors[:2])[0].float()
        return torch.nn.functional.binary_cross_entropy_with_logits(logits, tensors[2], tensors[3])

    finetune(tagger, loss_at, steps=steps, rate=rate, job=job, description="Training the encoder")


def _nearest_words(tagger: Tagger) -> Array:
    """Return, for each token, stand-ins: near words by embedding for a long word, else itself."""
    embeddings = tagger.encoder.get_input_embeddings().weight.detach()
    nearest = np.repeat(np.arange(len(embeddings))[:, None], _SYNONYMS, 1)
    spellings = tagger.tokenizer.decode_batch([[0, n] for n in range(min(len(nearest), 15_000))])
    endings = [spelling.rpartition(" ") for spelling in spellings]
    words = np.flatnonzero([bool(gap) and w.islower() and len(w) > 3 for _, gap, w in endings])
    if len(words) > _SYNONYMS:
        vectors = torch.nn.functional.normalize(embeddings[words])
        nearest[words] = words[(vectors @ vectors.T).topk(_SYNONYMS + 1).indices[:, 1:]]
    return nearest
