"""Turns a module, ours or a user's, into a player of `sim.game`, and holds it to the rules.

A `strategy` makes a shooter for each game. Ours are `built_in`, and run in this process. Users' are in `own`, and run
in a `host`, which is a process of its own, or else they are `programs`. `hiding` does the same for placements.
"""
