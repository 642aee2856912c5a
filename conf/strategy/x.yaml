defaults: [checkerboard, _self_]
description: An X through the centre, then the four wedges around it. A reconstruction from the text
# The text gives an X and four groups outside it. The order is a guess.
# The diagonal from A10 to J1 is odd, so that stroke runs on the even cells beside it.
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
