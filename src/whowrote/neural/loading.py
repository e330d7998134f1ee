"""Loads models through transformers without its chatter, and with errors that a user can act on."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from transformers.utils import logging

from whowrote.errors import ModelError


@contextmanager
def quietly() -> Iterator[None]:
    """Silence the reports and progress bars of transformers inside this block."""
    verbosity, bars = logging.get_verbosity(), logging.is_progress_bar_enabled()
    logging.set_verbosity_error()
    logging.disable_progress_bar()
    try:
        yield
    finally:
        logging.set_verbosity(verbosity)
        if bars:
            logging.enable_progress_bar()


@contextmanager
def loading(name: str | Path) -> Iterator[None]:
    """Report any failure inside this block as one to load the named model."""
    try:
        with quietly():
            yield
    except Exception as error:  # the Hub, transformers and tokenizers share no error class
        cause = str(error).strip().partition("\n")[0]
        raise ModelError(
            f"Could not load the model {name}: {cause} "
            "It must be a Hugging Face name that this computer can reach, or a local folder."
        ) from error
