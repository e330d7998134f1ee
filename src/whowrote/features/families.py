"""The families of linguistic features, and what each needs."""

from collections.abc import Iterable

from whowrote.errors import UsageError
from whowrote.features.listed import GRADED_LISTS, VOCABULARY_LISTS
from whowrote.features.style import STYLE_MODELS

SELF_CONTAINED = ("counts", "readability", "syntax")
LISTS_OF = {"vocabulary": VOCABULARY_LISTS, "stems": GRADED_LISTS, "lemmas": GRADED_LISTS}
FAMILIES = (*SELF_CONTAINED, "frequency", *LISTS_OF, *STYLE_MODELS)
PAPER_FAMILIES = tuple(family for family in FAMILIES if family != "readability")


def family_names(names: str | Iterable[str]) -> list[str]:
    """Return the families in a list or a comma-separated string, in their standard order."""
    listed = names if isinstance(names, list | tuple) else str(names).split(",")
    chosen = {str(name).strip().lower() for name in listed} - {""}
    if unknown := sorted(chosen - {*FAMILIES, "all"}):
        raise UsageError(f"Unknown feature family {unknown[0]!r}. Use: {', '.join(FAMILIES)}.")
    return [family for family in FAMILIES if chosen & {family, "all"}]
