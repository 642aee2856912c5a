description: Gives up a little on average, so that no layout can hold out against it for long
module: sim.strategies.robust
traits:
  is_fitted: true
