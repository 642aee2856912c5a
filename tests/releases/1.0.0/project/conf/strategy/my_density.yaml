description: The rules summary's method, which always fires at the cell that most positions cover
module: sim.strategies.density
