defaults: [checkerboard, _self_]
description: Five stretches of a spiral, from the centre outward. A reconstruction from the text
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
