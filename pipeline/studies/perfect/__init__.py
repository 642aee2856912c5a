"""Exact play on small boards, and how far strategies fall short of it."""
