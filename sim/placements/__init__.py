"""One module for each way of hiding a fleet. `sim.players.hiding` says what a module holds."""
