"""`tournament`: a round robin of strangers' entries, with a leaderboard and a page of feedback for each."""
