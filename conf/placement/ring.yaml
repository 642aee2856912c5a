description: Keeps the ships away from both the centre and the border, as a popular summary of the rules advises
module: sim.placements.ring
