description: Hides the ships in a way that was fitted to be hard even for a shooter who knows it. It is for the classic board and fleet
module: sim.placements.equilibrium
