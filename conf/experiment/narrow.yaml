description: Closes in on the best exponent against avoid, then confirms it on fresh games
overrides:
  - exponent=5,10,15,20,25,32,45,70
  - placement=avoid
  - games=50000
  - narrow.rounds=4
  - narrow.scoutings=200
