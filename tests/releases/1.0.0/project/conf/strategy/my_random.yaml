description: Fires uniformly at cells not yet fired at
module: sim.strategies.random
