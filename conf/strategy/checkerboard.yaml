description: Hunts at random among every other square, like the dark squares of a checkerboard. The paper calls it Default
module: sim.strategies.pattern
grid: even
corner: null  # For a grid in a file: the spreadsheet's cell, such as B3, at which it starts, if that is in doubt.
finish: axis
skip_dead: false
allowed:
  finish: [axis, room]
