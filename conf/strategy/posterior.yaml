description: Weighs each square's chance of a hit against its use for later shots, by a formula that was tuned on many games
module: sim.strategies.posterior
weights: null  # A file that `fit` wrote, in place of the shipped weights.
volley: null  # likeliest has it call a blind volley's likeliest squares, as a yardstick.
allowed:
  volley: [likeliest]
traits:
  is_fitted: true
  weights_of: posterior
