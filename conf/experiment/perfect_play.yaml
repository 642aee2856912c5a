description: How far each strategy is from perfect play on a small board
command: solve
overrides:
  - strategy=posterior,robust,density,weighted,checkerboard,hunt_target,random
  - rules.rows=4
  - rules.columns=4
  - rules.fleet=[3,2]
  - rules.feedback=named,sunk
