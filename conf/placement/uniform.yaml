description: Picks a whole layout at random, so that every legal one is equally likely
module: sim.placements.uniform
traits:
  is_uniform: true
