"""The fusion paper's linguistic features, for each window of a document."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import Self

import numpy as np

from whowrote.arrays import Columns
from whowrote.dataset import Dataset
from whowrote.errors import ModelError
from whowrote.estimators import LinguisticFeatures
from whowrote.features.families import PAPER_FAMILIES
from whowrote.features.passages import WINDOW_WORDS, Passages, labelled_windows
from whowrote.features.style import STYLE_MODELS
from whowrote.parts import Member
from whowrote.text.batch import Batch


@dataclass(eq=False)
class Linguistic(Member):
    """Gives each sentence the features of its window; see `LinguisticFeatures`."""

    name = "linguistic"
    # Refitted, the word frequencies would no longer be those that the correctors learned from.
    refit = False
    features = True
    families: list[str] = field(default_factory=lambda: list(PAPER_FAMILIES))
    lexicons: str | None = None
    style_models: dict[str, str] = field(default_factory=lambda: dict(STYLE_MODELS))
    window_words: int = WINDOW_WORDS

    def settings(self) -> dict[str, object]:
        # The word lists are saved with the model, which so needs no path to them.
        used = {name: model for name, model in self.style_models.items() if name in self.families}
        return {**super().settings(), "lexicons": None, "style_models": used}

    def fit(self, data: Dataset) -> Self:
        windows, rows, machine = labelled_windows(data, self.window_words)
        human = np.isin(np.arange(windows.count), rows[~machine])
        self.transformer_ = self._unfitted().fit_passages(windows, human)
        return self

    def columns(self, batch: Batch) -> Columns:
        windows = Passages.windows(batch, self.window_words)
        measured = self.transformer_.measure(windows)
        if changed := sorted(set(measured) ^ set(self.transformer_.names_)):
            raise ModelError(f"A style model has changed its labels ({changed[0]}). Train again.")
        return {name: column[windows.of_sentence] for name, column in measured.items()}

    def save(self, folder: Path) -> None:
        self.transformer_.save(folder)

    def restore(self, folder: Path) -> None:
        self.transformer_ = self._unfitted().restore(folder)

    def notes(self) -> list[str]:
        return [
            "`frequencies.json` counts the words of the human training texts. `word_lists.json` "
            "copies the word lists that were used, which keep their own terms (see whowrote's "
            "docs/features.md). Style models are loaded by name, and downloaded if need be."
        ]

    def _unfitted(self) -> LinguisticFeatures:
        return LinguisticFeatures(self.families, self.lexicons, self.style_models)
