description: Always fires at the square that the most possible ship positions cover
module: sim.strategies.density
