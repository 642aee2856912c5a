description: Covers each square as often as people did in 56,837 games, and knows nothing of touching
module: sim.placements.human
