"""The game of Battleship, in NumPy and Numba. Only `sim.api` is public."""
