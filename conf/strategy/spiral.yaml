defaults: [checkerboard, _self_]
description: A hunting pattern of the paper, rebuilt from its text. It takes five stretches of a spiral, from the centre outward
# The text gives five sections, inside first. They are equal, since a full round is said to be an even spread.
# The spiral's start at E5 and its clockwise turn are guesses.
grid: |
  4 . 4 . 4 . 4 . 5 .
  . 3 . 3 . 3 . 3 . 5
  4 . 2 . 2 . 2 . 3 .
  . 3 . 1 . 1 . 2 . 5
  4 . 1 . 1 . 1 . 3 .
  . 2 . 1 . 1 . 2 . 5
  4 . 1 . 1 . 1 . 3 .
  . 2 . 2 . 2 . 2 . 5
  4 . 4 . 4 . 3 . 3 .
  . 5 . 5 . 5 . 5 . 5
