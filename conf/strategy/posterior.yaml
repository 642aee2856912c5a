description: Weighs each square's chance of a hit against its use for later shots, by a formula that was tuned on many games
module: sim.strategies.posterior
volley: null  # likeliest has it call a blind volley's likeliest squares, as a yardstick.
allowed:
  volley: [likeliest]
traits:
  is_fitted: true
