"""Tells which parts of a document a language model wrote."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from whowrote.errors import WhowroteError
from whowrote.result import Result

if TYPE_CHECKING:
    from whowrote.detector import Detector

__all__ = ["Detector", "Result", "WhowroteError"]


def __getattr__(name: str) -> Any:
    # Imported on first use, so that `whowrote --help` does not wait for Numba.
    if name == "Detector":
        return import_module("whowrote.detector").Detector
    raise AttributeError(f"module 'whowrote' has no attribute {name!r}")
