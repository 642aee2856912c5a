description: Gives up a little on average, so that no layout can hold out against it for long
module: sim.strategies.robust
weights: null  # A file that `fit` wrote, in place of the shipped weights.
traits:
  is_fitted: true
  is_fitted_to_worst_case: true
  weights_of: robust
