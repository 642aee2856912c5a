description: Every legal layout equally likely
module: sim.placements.uniform
