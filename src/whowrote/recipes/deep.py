"""`default`, and token surprise under a pair of small language models."""

from dataclasses import replace

from whowrote.members.surprise import Surprise
from whowrote.recipes import default
from whowrote.training import Recipe


def recipe(encoder: str = "", held_out: str = "", held_words: int = 14_000) -> Recipe:
    """Return the recipe; the settings are those of `default`."""
    plain = default.recipe(encoder=encoder, held_out=held_out, held_words=held_words)
    return replace(plain, name="deep", fitted=[*plain.fitted, Surprise()])
