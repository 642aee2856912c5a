overrides: [placement=uniform, baseline.strategy=density]
grids:
  - [strategy=density]
  - ['exponent=10,23', strategy.finish=room]
