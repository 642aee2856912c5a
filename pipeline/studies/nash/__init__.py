"""`nash`: the mix of some strategies that is hardest to exploit."""
