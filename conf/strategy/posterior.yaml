description: Weighs each square's chance of a hit against its use for later shots, by a formula that was tuned on many games
module: sim.strategies.posterior
traits:
  is_fitted: true
