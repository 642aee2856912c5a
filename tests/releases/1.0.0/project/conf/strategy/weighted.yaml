description: The paper's probabilities strategy, which hunts in proportion to a cell's placement count raised to an exponent
module: sim.strategies.weighted
exponent: 23.0
parity: prefer
finish: axis
allowed:
  exponent: {min: 0}
  parity: [prefer, only, ignore]
  finish: [axis, room]
