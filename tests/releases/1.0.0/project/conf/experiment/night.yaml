command: regress
grids: [['exponent=23,5', 'placement=random,avoid']]
