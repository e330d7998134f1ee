"""Shapes training data so that it teaches authorship and not genre."""
