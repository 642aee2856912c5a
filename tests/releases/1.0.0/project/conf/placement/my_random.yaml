description: Ships in fleet order, each uniform among the positions left
module: sim.placements.random
