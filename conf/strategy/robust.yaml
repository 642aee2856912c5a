description: Aims at the lowest worst case, fitted against a hider that adapts
module: sim.strategies.robust
