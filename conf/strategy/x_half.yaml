defaults: [checkerboard, _self_]
description: An X through the centre, then the two halves around it. A reconstruction from the text
# The text joins the four wedges of `x` into two groups. Which wedges are joined is a guess.
grid: |
  1 . 2 . 2 . 2 . 1 .
  . 1 . 2 . 2 . 1 . 2
  3 . 1 . 2 . 1 . 2 .
  . 3 . 1 . 1 . 2 . 2
  3 . 3 . 1 . 2 . 2 .
  . 3 . 3 . 1 . 2 . 2
  3 . 3 . 1 . 1 . 2 .
  . 3 . 1 . 3 . 1 . 2
  3 . 1 . 3 . 3 . 1 .
  . 1 . 3 . 3 . 3 . 1
