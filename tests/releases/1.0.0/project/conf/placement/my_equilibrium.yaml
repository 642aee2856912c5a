description: The hider that was fitted against robust, for the classic board and fleet
module: sim.placements.equilibrium
