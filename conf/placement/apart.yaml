description: Uniform among the layouts whose ships touch nowhere, though the rules may allow it
module: sim.placements.apart
traits:
  is_of_people: true
