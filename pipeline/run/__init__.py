"""From cells to stored games: what is missing is cut into tasks, and played here or on Ray."""
