description: Plays each game with one of several strategies, drawn at random
module: sim.strategies.mix
of: ???  # Such as [density,posterior]. In quotes, a name can have settings after it: "weighted exponent=5".
shares: null  # Such as [1,3], for a quarter of the games and three quarters. By default they are equal.
traits:
  is_mix: true
  lists: [of, shares]
