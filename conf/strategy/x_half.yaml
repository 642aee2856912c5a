defaults: [checkerboard, _self_]
description: A hunting pattern of the paper, rebuilt from its text. It takes an X through the centre, then the two halves around it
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
