"""From raw text to cleaned tokens and screened sentences."""
