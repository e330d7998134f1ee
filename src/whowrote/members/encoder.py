"""A fine-tuned transformer that scores every token in its context."""

from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path
from typing import ClassVar, Self

import numpy as np
import onnxruntime
from tokenizers import Tokenizer

from whowrote.arrays import Array, Columns
from whowrote.dataset import Dataset
from whowrote.errors import require
from whowrote.neural import windows
from whowrote.parts import Member
from whowrote.text.batch import Batch

_NETWORK, _TOKENIZER = "network.onnx", "tokenizer.json"
_OVERLAP = 32
_HEAD_SENTENCES = 60_000


@lru_cache(maxsize=2)
def _session(network: bytes) -> onnxruntime.InferenceSession:
    onnxruntime.disable_telemetry_events()
    options = onnxruntime.SessionOptions()
    # Windows run side by side, one to a core, which is quicker than splitting each.
    options.intra_op_num_threads = 1
    return onnxruntime.InferenceSession(network, options, ["CPUExecutionProvider"])


@dataclass(eq=False)
class Encoder(Member):
    """Trains with torch and runs as int8 ONNX. The column is a sentence's mean token log-odds."""

    name: ClassVar[str] = "encoder"
    refit: ClassVar[bool] = False
    base: str = "distilbert/distilroberta-base"
    steps: int = 6000
    rate: float = 1e-4
    frozen_layers: int = 2
    window: int = 256

    def fit(self, data: Dataset) -> Self:
        require("encoder", "torch", "transformers", "onnx")
        from whowrote.curation.crops import Crops
        from whowrote.curation.mining import with_hard_texts
        from whowrote.curation.weights import balanced, with_disguises
        from whowrote.neural import export, tagger

        network = tagger.Tagger(self.base, self.frozen_layers)
        self.window = min(self.window, network.encoder.config.max_position_embeddings - 2)
        # The crops are spliced afresh, so ready-made hybrids would only repeat themselves.
        data = data.subset(np.flatnonzero(~data.column("synthetic")))
        crops = Crops(data, with_hard_texts(with_disguises(balanced(data), data), data))
        # `steps` is left out, so that a run can be resumed with a new length.
        job = [self.settings() | {"steps": None}, data.fingerprint()]
        tagger.train(network, crops, window=self.window, steps=self.steps, rate=self.rate, job=job)
        self.network_ = export.to_onnx(network)
        self.tokenizer_ = network.tokenizer
        return self

    def columns(self, batch: Batch) -> Columns:
        return {"logit": self._read(batch, 1)[:, 0].astype(float)}

    def save(self, folder: Path) -> None:
        super().save(folder)
        (folder / _NETWORK).write_bytes(self.network_)
        self.tokenizer_.save(str(folder / _TOKENIZER), pretty=False)

    def restore(self, folder: Path) -> None:
        super().restore(folder)
        self.network_ = (folder / _NETWORK).read_bytes()
        self.tokenizer_ = Tokenizer.from_file(str(folder / _TOKENIZER))

    def notes(self) -> list[str]:
        return [f"Fine-tuned from `{self.base}`, whose own licence applies too."]

    def _read(self, batch: Batch, width: int) -> Array:
        """Return each sentence's mean logit, followed by its mean hidden state if asked for."""
        session, (opening, closing) = _session(self.network_), self.tokenizer_.encode("").ids

        def read(ids: Array) -> Array:
            # One window a call: quantisation takes its scales from the whole input.
            inputs = {"ids": np.concatenate([[opening], ids, [closing]])[None]}
            logits, hidden = session.run(None, inputs)
            return np.column_stack([logits[0], hidden[0, :, : width - 1]])[1:-1]

        reader = windows.Reader(self.tokenizer_, read, self.window - 2, _OVERLAP, width)
        return reader.sentence_means(batch, f"{self.name} {hash(self.network_)} {width}")


@dataclass(eq=False)
class AdaptedEncoder(Encoder):
    """A trained encoder, frozen, with a linear head of the user's own on its hidden states."""

    name: ClassVar[str] = "adapted_encoder"
    refit: ClassVar[bool] = True

    @classmethod
    def around(cls, encoder: Encoder) -> Self:
        """Wrap a trained encoder."""
        adapted = cls(**encoder.settings())
        adapted.network_, adapted.tokenizer_ = encoder.network_, encoder.tokenizer_
        return adapted

    def fit(self, data: Dataset) -> Self:
        from sklearn.linear_model import LogisticRegression

        rows = np.random.default_rng(0).permutation(len(data.sentence_labels))[:_HEAD_SENTENCES]
        states = self.states(data.batch)[rows]
        centre, scale = states.mean(0), states.std(0) + 1e-6
        head = LogisticRegression(C=0.003, class_weight="balanced", max_iter=500)
        head.fit((states - centre) / scale, data.sentence_labels[rows])
        weights = head.coef_[0] / scale
        self.head_ = np.append(weights, head.intercept_ - weights @ centre)
        return self

    def columns(self, batch: Batch) -> Columns:
        states = self.states(batch)
        head = (states * self.head_[:-1]).sum(1) + self.head_[-1]
        return {"logit": states[:, 0].astype(float), "head": head}

    def states(self, batch: Batch) -> Array:
        """Return each sentence's mean logit and mean hidden state."""
        return self._read(batch, 1 + _session(self.network_).get_outputs()[1].shape[-1])
