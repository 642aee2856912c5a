description: Always fires at the square where a ship could lie in the most ways
module: sim.strategies.density
