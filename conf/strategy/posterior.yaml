description: Aims at the lowest mean, with a fitted policy over each ship's possible positions
module: sim.strategies.posterior
traits:
  is_fitted: true
