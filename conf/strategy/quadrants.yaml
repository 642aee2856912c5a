defaults: [checkerboard, _self_]
description: A hunting pattern of the paper, rebuilt from its text. It takes the four quarters of the board in turn
# The text gives the grouping. The clockwise order is a guess.
grid: |
  1 . 1 . 1 . 2 . 2 .
  . 1 . 1 . 2 . 2 . 2
  1 . 1 . 1 . 2 . 2 .
  . 1 . 1 . 2 . 2 . 2
  1 . 1 . 1 . 2 . 2 .
  . 4 . 4 . 3 . 3 . 3
  4 . 4 . 4 . 3 . 3 .
  . 4 . 4 . 3 . 3 . 3
  4 . 4 . 4 . 3 . 3 .
  . 4 . 4 . 3 . 3 . 3
