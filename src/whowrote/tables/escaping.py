"""Keeps text from becoming a formula when a spreadsheet opens a CSV file."""

_FORMULA_STARTS = ("=", "+", "-", "@")


def escape_formula(text: str) -> str:
    """Put an apostrophe before text that a spreadsheet would evaluate."""
    risky = text.startswith(("\t", "\r")) or text.lstrip().startswith(_FORMULA_STARTS)
    return f"'{text}" if risky else text
