"""The game itself. It knows no strategy and no placement.

A `referee` holds the hidden fleet and answers each shot. The answer goes into the shooter's `view`, which is all that
a strategy is shown. `game` repeats that until the fleet is sunk, for many games at once and in compiled code;
`stepwise` does it one shot at a time, for people. `layouts` hides fleets, and `rng` supplies every random number.
"""
