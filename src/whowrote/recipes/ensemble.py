"""The system of Thomas, Hoang and Mitchell (ALTA 2024), with the future work that they name."""

from whowrote.combiners.forest import Forest
from whowrote.combiners.vote import Vote
from whowrote.dataset import Dataset
from whowrote.errors import UsageError, require
from whowrote.features.parsing import require_spacy
from whowrote.folds import Fold, by_group
from whowrote.members.alta import Delta, Entropy, PartOfSpeech, Readability, WordCounts
from whowrote.parts import Member
from whowrote.training import Recipe


def halves(data: Dataset) -> list[Fold]:
    """Fit the members on half of the articles, and the combiner on the other half."""
    return by_group(data, 2)[:1]


def recipe(
    combiner: str = "vote",
    confidences: bool = True,
    domains: bool = True,
    context: bool = True,
    paper: bool = False,
) -> Recipe:
    """Return the recipe. `paper` turns off the three additions, for the published system."""
    require("ensemble", "pydivsufsort", "pyphen", "textstat")
    if paper:
        confidences = domains = context = False
    members: list[Member] = [WordCounts(), Delta(), Readability(), Entropy(by_domain=domains)]
    if combiner == "vote":
        require_spacy()
        return Recipe("ensemble", [*members, PartOfSpeech()], Vote(confidences, context), by_group)
    if combiner != "forest":
        raise UsageError(f"The setting combiner is vote or forest, not {combiner!r}.")
    for member in members:
        member.refit = not paper  # type: ignore[misc]
    return Recipe("ensemble", members, Forest(confidences, context), halves if paper else by_group)
