"""Compiled shortcuts through `sim.game`. Each gives the plain game's very shots.

`loop` plays many solo games of a built-in strategy, and `side_by_side` those of a user's. `duel` finds the winner of a
duel from two whole games, and `blind` plays those of two built-ins in blind volleys. Some strategies have a faster loop
still, which is `sim.strategies.express`.
"""
