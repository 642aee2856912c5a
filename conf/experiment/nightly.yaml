description: Every strategy, placement and rule family, for the nightly regression sweep
command: regress
overrides: [games=3000000]
grids:  # `share` is the part of `games` that a grid's cells play, for those that are slow.
  - ['exponent=23,0,1,5,inf', 'placement=random,avoid']
  - ['strategy.parity=only,ignore']
  - [strategy.finish=room]
  - ['placement=uniform,edges,ring,hardest,equilibrium']
  - [placement=file, placement.path=example.csv]
  - ['strategy=checkerboard,hunt_target,random,density']
  - ['strategy=quadrants,mixed_halves,x,top_down,spiral,double_spiral,scorpion,x_half']
  - ['strategy=posterior,robust', placement=uniform, share=0.2]
  - ['strategy=posterior,robust', placement=uniform, rules=house, share=0.05]
  - [strategy=checkerboard, strategy.skip_dead=true]
  - ['strategy=weighted,checkerboard,density', 'rules=house,no_touching,silent', share=0.5]
  - ['strategy=weighted,density', rules=sea_battle, share=0.5]
  - ['rules.touching=corners,never']
  - [rules.rows=12, rules.columns=12]
  - [rules.rows=17, rules.columns=7, 'rules.fleet=[6,4,2,1]', share=0.05]
