defaults: [checkerboard, _self_]
description: A hunting pattern of the paper, rebuilt from its name alone. It takes a scorpion's claws, body and tail, then the ground around it
# The paper says nothing of its shape or its number of groups.
grid: |
  4 . 1 . 4 . 1 . 4 .
  . 1 . 4 . 4 . 1 . 4
  4 . 1 . 2 . 1 . 4 .
  . 4 . 1 . 1 . 4 . 4
  4 . 2 . 2 . 2 . 4 .
  . 4 . 2 . 2 . 4 . 4
  4 . 2 . 2 . 2 . 3 .
  . 4 . 4 . 3 . 4 . 3
  4 . 4 . 3 . 4 . 3 .
  . 4 . 4 . 3 . 3 . 4
