"""The game of Battleship, in NumPy and Numba. Only `sim.api` is public.

Start with `sim.rules`, which explains the board, and then `sim.engine`.
"""

import sys

if sys.platform == "win32":
    raise ImportError("This project does not run on Windows itself, so install it under WSL.")
