description: A hider that was fitted against a shooter who knows it, for the classic board and fleet
module: sim.placements.equilibrium
