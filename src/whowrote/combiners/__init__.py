"""Ways to turn the members' columns into one judgement."""
