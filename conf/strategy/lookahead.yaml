description: The strongest against uniform layouts, on the classic board. It plays out the finish of each ship
module: sim.strategies.lookahead
traits:
  is_fitted: true
