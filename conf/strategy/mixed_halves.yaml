defaults: [checkerboard, _self_]
description: A hunting pattern of the paper, rebuilt from its name alone. It takes two interleaved halves in turn
# The paper also calls it Diffused Halves, so both halves are spread over the whole board.
grid: |
  1 . 1 . 1 . 1 . 1 .
  . 2 . 2 . 2 . 2 . 2
  1 . 1 . 1 . 1 . 1 .
  . 2 . 2 . 2 . 2 . 2
  1 . 1 . 1 . 1 . 1 .
  . 2 . 2 . 2 . 2 . 2
  1 . 1 . 1 . 1 . 1 .
  . 2 . 2 . 2 . 2 . 2
  1 . 1 . 1 . 1 . 1 .
  . 2 . 2 . 2 . 2 . 2
