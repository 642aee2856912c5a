description: Every strategy's mean against its worst case, with the paper's exponents as a curve
overrides: ['placement=uniform,hardest']
grids:
  - ['exponent=1,0,2,3,4,5,10,23,50,100,inf']
  - ["strategy=glob(*,exclude=[weighted,lookahead,learner])"]  # The last two are too slow to search.
