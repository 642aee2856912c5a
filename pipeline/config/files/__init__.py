"""Users' code and data files: finding, decoding and reading them."""
