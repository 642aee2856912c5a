defaults: [checkerboard, _self_]
grid: |
  1 . 2 .
  . 1 . 2
  2 . 1 .
  . 2 . 1
