"""Named measurements of text, one family to a module."""
