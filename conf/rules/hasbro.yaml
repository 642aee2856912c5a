description: Hasbro's rules. Ships may touch, and every hit names its ship
rows: 10
columns: 10
fleet: [5, 4, 3, 3, 2]
touching: allowed
feedback: named
allowed:
  touching: [allowed, corners, never]
  feedback: [named, sunk, silent]
