"""The fusion paper's fine-tuned transformer."""

import re
from dataclasses import dataclass, fields
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self
from uuid import uuid4

import numpy as np

from whowrote.arrays import Array, Columns
from whowrote.dataset import Dataset
from whowrote.errors import InputError, require
from whowrote.features.passages import WINDOW_WORDS, Passages, labelled_windows
from whowrote.features.projection import Projection
from whowrote.parts import Member
from whowrote.text.batch import Batch

if TYPE_CHECKING:
    from whowrote.features.classifier import SequenceClassifier

OPENAI_DETECTOR = "openai-community/roberta-base-openai-detector"
_FOLDER = "encoder"
_LAYER = re.compile(r"\.(?:layers?|h)\.(\d+)\.")
_SORTED_BATCHES = 20
_LEAST_WINDOWS = 4


def load_detector(name: str | Path, *, safetensors_only: bool = False) -> "SequenceClassifier":
    """Load any encoder with two labels, which are renamed `human` and `machine`."""
    require("fusion", "torch", "transformers")
    from whowrote.features.classifier import SequenceClassifier

    detector = SequenceClassifier(name, labels=2, safetensors_only=safetensors_only)
    first, second = detector.labels
    # OpenAI's detector, for one, has the machine first.
    flipped = first in ("fake", "machine", "ai") or second in ("real", "human")
    detector.rename(["machine", "human"] if flipped else ["human", "machine"])
    return detector


@dataclass(eq=False)
class PreClassifier(Member):
    """Gives each sentence its window's two logits, label, and projected hidden state.

    `frozen_layers` leaves the embeddings and that many layers as they are, to save time. The
    projections are fitted on `map_points` of the training windows.
    """

    name = "preclassifier"
    refit = False
    encoder: str = OPENAI_DETECTOR
    window_words: int = WINDOW_WORDS
    epochs: int = 3
    batch_size: int = 16
    rate: float = 2e-5
    frozen_layers: int = 0
    map_points: int = 2000
    umap_search: bool = False

    def fit(self, data: Dataset) -> Self:
        windows, rows, labels = labelled_windows(data, self.window_words)
        if len(rows) < _LEAST_WINDOWS or labels.all() or not labels.any():
            raise InputError(
                f"Fine-tuning needs {_LEAST_WINDOWS} passages or more, some mostly human and some "
                f"mostly machine, but got {np.sum(~labels)} and {labels.sum()}. Add texts, or "
                "raise the setting `share`."
            )
        texts = [windows.texts[row] for row in rows]
        self._adopt(load_detector(self.encoder))
        self._finetune(texts, labels)
        # Taking the classes in turn keeps both on the map.
        order = np.random.default_rng(0).permutation(len(texts))
        turn = np.where(labels[order], labels[order].cumsum(), (~labels[order]).cumsum())
        mapped = order[np.argsort(turn, kind="stable")[: max(self.map_points, _LEAST_WINDOWS)]]
        states = np.array([state for _, state in self.detector_.read([texts[at] for at in mapped])])
        self.projection_ = Projection.fit(states, labels[mapped], search=self.umap_search)
        return self

    def columns(self, batch: Batch) -> Columns:
        windows = Passages.windows(batch, self.window_words)
        return {name: c[windows.of_sentence] for name, c in self.measure(windows).items()}

    def measure(self, passages: Passages) -> Columns:
        """Return the columns with a row per passage."""
        readings = passages.batch.annotate(self._fit_key, passages.texts, self.detector_.read)
        logits = np.array([logits for logits, _ in readings], np.float64).reshape(-1, 2)
        named = dict(zip(self.detector_.labels, logits.T, strict=True))
        return {
            "logit_human": named["human"],
            "logit_machine": named["machine"],
            "label": (named["machine"] >= named["human"]).astype(np.float64),
            **self.projection_.place(np.array([state for _, state in readings])),
        }

    def save(self, folder: Path) -> None:
        self.detector_.save(folder / _FOLDER)
        for field in fields(Projection):
            np.save(folder / f"{field.name}.npy", getattr(self.projection_, field.name))

    def restore(self, folder: Path) -> None:
        self._adopt(load_detector(folder / _FOLDER, safetensors_only=True))
        files = (folder / f"{field.name}.npy" for field in fields(Projection))
        self.projection_ = Projection(*(np.load(file, allow_pickle=False) for file in files))

    def notes(self) -> list[str]:
        return [f"Fine-tuned from `{self.encoder}`, whose terms apply to it."]

    def _adopt(self, detector: "SequenceClassifier") -> None:
        self.detector_ = detector
        # Folds share their annotations, and must not share these.
        self._fit_key = f"{self.name} {uuid4()}"

    def _finetune(self, texts: list[str], labels: Array) -> None:
        import torch

        from whowrote.neural.finetuning import device, finetune

        detector = self.detector_
        for name, parameter in detector.network.named_parameters():
            layer = _LAYER.search(name)
            if self.frozen_layers and (
                int(layer[1]) < self.frozen_layers if layer else "embed" in name
            ):
                parameter.requires_grad = False
        machine = detector.labels.index("machine")
        examples = [
            (piece, machine if label else 1 - machine)
            for text, label in zip(texts, labels, strict=True)
            for piece in detector.pieces(text)
        ]
        # The paper's pre-classifier learned to favour the class that it saw most of.
        balance = 1 / torch.bincount(torch.tensor([label for _, label in examples])).to(device())
        batches = _batches([len(piece) for piece, _ in examples], self.batch_size, self.epochs)

        def loss_at(step: int) -> Any:
            pieces, targets = zip(*(examples[row] for row in batches[step]), strict=True)
            inputs = detector.tokenizer.pad({"input_ids": list(pieces)}, return_tensors="pt")
            logits = detector.network(**inputs.to(device())).logits.float()
            return torch.nn.functional.cross_entropy(
                logits, torch.tensor(targets, device=device()), balance
            )

        job = [self.encoder, self.epochs, self.batch_size, self.rate, self.frozen_layers, examples]
        finetune(detector.network, loss_at, steps=len(batches), rate=self.rate, job=job)
        detector.network.requires_grad_()  # autocast keeps its copies of such weights alone


def _batches(lengths: list[int], size: int, epochs: int) -> list[Array]:
    """Return shuffled batches whose pieces are of like length, so that little is padding."""
    random, batches = np.random.default_rng(0), []
    for _ in range(epochs):
        order = random.permutation(len(lengths))
        pool = np.arange(len(order)) // (size * _SORTED_BATCHES)
        order = order[np.lexsort((np.array(lengths)[order], pool))]
        batches += [order[at : at + size] for at in random.permutation(range(0, len(order), size))]
    return batches
