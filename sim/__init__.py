"""The game of Battleship, in NumPy and Numba. Only `sim.api` is public.

Start with `sim.rules`, which explains the board, and then `sim.engine`.
"""
