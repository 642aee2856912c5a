description: Aims at the lowest worst case, fitted against a hider that adapts
module: sim.strategies.robust
styles: null  # 1 plays every game in one style, as release 1.0 did.
allowed:
  styles: [null, 1]
