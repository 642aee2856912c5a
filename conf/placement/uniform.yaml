description: Every legal layout equally likely
module: sim.placements.uniform
traits:
  is_uniform: true
