description: Hides the ships at random, but never lets two touch, even where the rules allow it
module: sim.placements.apart
traits:
  is_of_people: true
