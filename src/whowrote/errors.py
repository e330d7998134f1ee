"""Errors whose message is meant for the user: the value, the likely cause and the next step."""

from importlib.util import find_spec


class WhowroteError(Exception):
    """Base of every error that whowrote raises on purpose."""


class InputError(WhowroteError, ValueError):
    """A file, text or data set cannot be used."""


class TooLargeError(InputError):
    """An input is past a stated limit."""


class UsageError(WhowroteError, ValueError):
    """An option or setting is wrong."""


class ModelError(WhowroteError):
    """A model is missing, damaged or of a newer format."""


class MissingExtraError(WhowroteError, ImportError):
    """An optional dependency is not installed."""


def require(extra: str, *modules: str) -> None:
    """Raise an error that gives the install command unless every module can be imported."""
    if missing := [module for module in modules if find_spec(module) is None]:
        raise MissingExtraError(
            f"This needs {', '.join(missing)}, from the '{extra}' extra. "
            f'In your clone of whowrote, run: pip install ".[{extra}]"'
        )
