description: Plays out the ways of finishing each ship before it fires. It is slow, and the strongest against uniform on the classic board
module: sim.strategies.lookahead
weights: null  # A file that `fit` wrote, in place of the shipped weights.
traits:
  is_fitted: true
  weights_of: lookahead
