defaults: [checkerboard, _self_]
description: Two interleaved halves in turn. A reconstruction from the name alone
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
