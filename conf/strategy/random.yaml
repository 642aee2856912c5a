description: Fires at random, even after a hit
module: sim.strategies.random
