"""How keys and values are written, in Hydra's grammar or in Python."""
