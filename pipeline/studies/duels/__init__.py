"""`duel`: who wins, head to head and in a round robin."""
