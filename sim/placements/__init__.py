"""One module for each way of hiding a fleet. `sim.plugins.hiding` says what a module holds."""
