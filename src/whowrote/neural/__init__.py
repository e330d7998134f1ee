"""Training and running transformer networks."""
