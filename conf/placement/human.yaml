description: Covers each square as often as people did in 56,837 recorded games
module: sim.placements.human
weights: null  # A file that `fit` wrote, in place of the shipped weights.
traits:
  is_of_people: true
  is_fitted: true
  weights_of: human
  credit: >-
    The placement human covers each square as often as people did in 56,837 games, which cliambrown recorded and
    published as cliambrown/battleship-data, under the MIT licence. Those data have no whole layouts, so it knows
    nothing of touching: its rates of touching are not people's.
