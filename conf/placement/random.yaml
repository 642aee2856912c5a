description: Puts each ship in turn at a random free position
module: sim.placements.random
