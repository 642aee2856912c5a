"""Measures the luck in finished games, so that it can be taken out of their mean.

`terms` says what is measured. `plain` is the definition, and `compiled` gives the same numbers quickly.
"""
