"""`tune`: a search for the best settings of one player."""
