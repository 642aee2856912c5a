defaults: [checkerboard, _self_]
description: A hunting pattern of the paper, rebuilt from its text. It takes ten stretches of a spiral, from the centre outward
# The text gives ten sections, inside first: those of `spiral`, each cut in two.
grid: |
  8  .  8  .  8  .  8  .  9  .
  .  5  .  5  .  5  .  5  .  9
  8  .  3  .  3  .  3  .  6  .
  .  5  .  1  .  1  .  3  .  9
  7  .  2  .  1  .  2  .  6  .
  .  4  .  1  .  1  .  3  .  9
  7  .  2  .  2  .  2  .  6  .
  .  4  .  4  .  4  .  4  .  9
  7  .  7  .  7  .  6  .  6  .
  .  10 .  10 .  10 .  10 .  10
