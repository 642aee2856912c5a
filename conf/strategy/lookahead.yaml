description: Plays out the ways of finishing each ship before it fires. It is slow, and the strongest against uniform on the classic board
module: sim.strategies.lookahead
traits:
  is_fitted: true
