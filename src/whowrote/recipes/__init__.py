"""Recipes by name. Each module's `recipe` function takes the settings of `--set`."""

import inspect
from collections.abc import Mapping
from importlib import import_module
from typing import TYPE_CHECKING, Any

from whowrote.errors import UsageError

if TYPE_CHECKING:
    from whowrote.training import Recipe

NAMES = ("default", "fast", "deep", "ensemble", "fusion")


def build(name: str, settings: Mapping[str, Any] | None = None) -> "Recipe":
    """Return a recipe, or raise an error that lists the names or settings that exist."""
    if name not in NAMES:
        raise UsageError(f"No recipe called {name!r}. Choose from: {', '.join(NAMES)}.")
    make = import_module(f"{__name__}.{name}").recipe
    known = inspect.signature(make).parameters
    for key, value in (settings or {}).items():
        if key not in known:
            choices = ", ".join(known) or "none"
            raise UsageError(f"The {name} recipe has no setting {key!r}. Its settings: {choices}.")
        default = known[key].default
        kinds = {bool: (bool,), int: (int,), float: (int, float)}.get(type(default))
        if kinds and type(value) not in kinds:
            raise UsageError(f"The setting {key} takes a value such as {default}, not {value!r}.")
    return make(**(settings or {}))
