description: Hasbro's rules. Ships may touch, and every hit names its ship
rows: 10
columns: 10
fleet: [5, 4, 3, 3, 2]
touching: allowed
feedback: named
size: null  # The side of a square board, in place of rows and columns.
shot_limit: null
bad_shots: null  # wasted, if a repeated or unreadable shot only costs its turn.
allowed:
  size: {min: 1, max: 26}
  shot_limit: {min: 1, max: 2000}
  bad_shots: [refused, wasted]
  touching: [allowed, corners, never]
  feedback: [named, sunk, silent, shown, unnamed]
