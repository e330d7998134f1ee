"""Scores tables of any size. `score_texts` gives the same columns for texts in memory."""

from whowrote.scoring.columns import COLUMN_TYPES, score_texts

__all__ = ["COLUMN_TYPES", "score_texts"]
