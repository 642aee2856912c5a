description: Works out where each ship is likely to be, and was trained to take the fewest shots on average
module: sim.strategies.posterior
traits:
  is_fitted: true
