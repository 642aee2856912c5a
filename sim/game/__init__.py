"""The game of Battleship, in plain Python. This is the definition, and all faster code is held to it shot for shot.

`sim.rules` says what may be played. A `referee` keeps a hidden fleet and answers the shots at it. A `player` places a
fleet, shoots, and is told what happened. A `match` says whose turn it is, and has the one loop that plays it.
"""
