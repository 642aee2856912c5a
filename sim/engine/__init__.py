"""The parts that compiled code is made of. They know no strategy and no placement.

A `view` is all that a strategy is shown, and `referee` is the compiled twin of `sim.game.referee`. `layouts` hides
fleets, `rng` supplies every random number, and `games` and `series` hold what many games leave behind.
"""
