description: Every ship has a cell on the border
module: sim.placements.edges
