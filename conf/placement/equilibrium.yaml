description: Hides the ships in a way that was fitted to be hard even for a shooter who knows it. It is for the classic board and fleet
module: sim.placements.equilibrium
weights: null  # A file that `fit` wrote, in place of the shipped weights.
traits:
  is_fitted: true
  weights_of: robust  # They are those of the shooter who knows this hider.
