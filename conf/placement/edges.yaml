description: Puts part of every ship on the border of the board
module: sim.placements.edges
