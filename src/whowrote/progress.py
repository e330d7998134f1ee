"""Progress of long jobs. The library stays silent unless a caller installs a display."""

from collections.abc import Callable, Collection, Iterable
from contextvars import ContextVar
from typing import Any, TypeVar

_Item = TypeVar("_Item")
Display = Callable[[Collection[Any], str], Iterable[Any]]

display: ContextVar[Display | None] = ContextVar("display", default=None)


def track(items: Collection[_Item], description: str) -> Iterable[_Item]:
    """Iterate over `items`, showing progress on the installed display."""
    show = display.get()
    return show(items, description) if show else items
