description: Hasbro's rules. Ships may touch, and every hit names its ship
rows: 4
columns: 4
fleet: [3, 2]
touching: allowed
feedback: named
allowed:
  touching: [allowed, corners, never]
  feedback: [named, sunk, silent]
