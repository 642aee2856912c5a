description: The strategy of Bennage's paper. It hunts at random, but prefers the squares where a ship could lie in more ways
module: sim.strategies.weighted
exponent: 23.0
parity: prefer
finish: axis
allowed:
  exponent: {min: 0}
  parity: [prefer, only, ignore]
  finish: [axis, room]
