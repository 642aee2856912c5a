description: Aims at the lowest worst case, fitted against a hider that adapts
module: sim.strategies.robust
traits:
  is_fitted: true
