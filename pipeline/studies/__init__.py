"""Each study asks `run` for games, turns them into findings with `analysis`, and hands `output` a report."""
