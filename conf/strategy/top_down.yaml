defaults: [checkerboard, _self_]
description: Five bands in turn, from the top down. A reconstruction from the name alone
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
