"""The system of Ciccarelli et al. (SemEval-2024 Task 8)."""

from collections.abc import Sequence
from functools import partial

import numpy as np

from whowrote.combiners.correctors import Correctors
from whowrote.dataset import Dataset
from whowrote.errors import UsageError, require
from whowrote.features.families import PAPER_FAMILIES, family_names
from whowrote.features.passages import WINDOW_WORDS
from whowrote.features.style import STYLE_MODELS
from whowrote.folds import Fold, holding_out
from whowrote.members.linguistic import Linguistic
from whowrote.members.preclassifier import OPENAI_DETECTOR, PreClassifier
from whowrote.parts import Member
from whowrote.training import Recipe

_LEAST_TEXTS = 10


def with_share(share: float, data: Dataset) -> list[Fold]:
    """Fine-tune on a share of the groups, and hold out the rest for the correctors."""
    labels, groups = data.column("label"), data.groups
    lots = np.random.default_rng(0).random(groups.max() + 1)[groups]
    # Each label gets its share, and a rare one enough to learn from.
    tuned = np.zeros(len(data), bool)
    for label in set(labels):
        own = np.sort(lots[labels == label])
        count = max(round(share * len(own)), min(_LEAST_TEXTS, len(own) // 2), 1)
        tuned |= (labels == label) & (lots <= own[count - 1])
    return [holding_out(data, ~np.isin(groups, groups[tuned]))]


def recipe(
    encoder: str = OPENAI_DETECTOR,
    share: float = 0.1,
    epochs: int = 3,
    batch_size: int = 16,
    rate: float = 2e-5,
    frozen_layers: int = 0,
    window_words: int = WINDOW_WORDS,
    map_points: int = 2000,
    umap_search: bool = False,
    families: str | Sequence[str] = PAPER_FAMILIES,
    without: str | Sequence[str] = (),
    lexicons: str | None = None,
    style_models: dict[str, str] | None = None,
    alpha: float = 1e-4,
) -> Recipe:
    """Return the recipe. The defaults are the paper's; docs/fusion.md explains each setting."""
    require("fusion", "spacy", "textstat", "torch", "transformers", "umap")
    if not 0 < share < 1:
        raise UsageError(f"The setting share lies between 0 and 1, not at {share}.")
    if min(batch_size, window_words, rate) <= 0 or min(epochs, frozen_layers, alpha) < 0:
        raise UsageError("batch_size, window_words and rate must be above 0, and no setting below.")
    if not isinstance(style_models or {}, dict) or set(style_models or ()) - set(STYLE_MODELS):
        raise UsageError(f"style_models maps {', '.join(STYLE_MODELS)} to models, as JSON.")
    used = [name for name in family_names(families) if name not in family_names(without)]
    members: list[Member] = [
        # First, so that a missing word list or style model stops the run before fine-tuning.
        Linguistic(
            used, lexicons and str(lexicons), STYLE_MODELS | (style_models or {}), window_words
        ),
        PreClassifier(
            str(encoder),
            window_words,
            epochs,
            batch_size,
            rate,
            frozen_layers,
            map_points,
            umap_search,
        ),
    ]
    correctors = Correctors(window_words, alpha=alpha)
    return Recipe("fusion", members, correctors, partial(with_share, share))
