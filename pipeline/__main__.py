"""`python -m pipeline`."""

import gc
import os
import sys

if __name__ == "__main__":
    # `python -m` searches the user's folder first, where an analysis.py or a random.py would hide the real one.
    _root = os.path.dirname(os.path.dirname(os.path.abspath(__file__)))
    sys.path[:] = [entry for entry in sys.path if entry == _root or os.path.abspath(entry) != os.getcwd()]

    # Imports make a million objects that last. Searching them for cycles, then and at the exit, would take seconds.
    gc.set_threshold(100_000)

    from pipeline.cli import main

    _status = main()
    gc.freeze()
    sys.exit(_status)
