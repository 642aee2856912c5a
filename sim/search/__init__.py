"""Searches over games: for the hardest layout, for perfect play, and for the weights that some players ship with."""
