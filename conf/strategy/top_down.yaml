defaults: [checkerboard, _self_]
description: A hunting pattern of the paper, rebuilt from its name alone. It takes five bands in turn, from the top down
# The number of bands is a guess.
grid: |
  1 . 1 . 1 . 1 . 1 .
  . 1 . 1 . 1 . 1 . 1
  2 . 2 . 2 . 2 . 2 .
  . 2 . 2 . 2 . 2 . 2
  3 . 3 . 3 . 3 . 3 .
  . 3 . 3 . 3 . 3 . 3
  4 . 4 . 4 . 4 . 4 .
  . 4 . 4 . 4 . 4 . 4
  5 . 5 . 5 . 5 . 5 .
  . 5 . 5 . 5 . 5 . 5
