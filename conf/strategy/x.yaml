defaults: [checkerboard, _self_]
description: A hunting pattern of the paper, rebuilt from its text. It takes an X through the centre, then the four wedges around it
# The text gives an X and four groups outside it. The order is a guess.
# The diagonal from A10 to J1 is odd, so that stroke runs on the even squares beside it.
grid: |
  1 . 2 . 2 . 2 . 1 .
  . 1 . 2 . 2 . 1 . 3
  5 . 1 . 2 . 1 . 3 .
  . 5 . 1 . 1 . 3 . 3
  5 . 5 . 1 . 3 . 3 .
  . 5 . 5 . 1 . 3 . 3
  5 . 5 . 1 . 1 . 3 .
  . 5 . 1 . 4 . 1 . 3
  5 . 1 . 4 . 4 . 1 .
  . 1 . 4 . 4 . 4 . 1
