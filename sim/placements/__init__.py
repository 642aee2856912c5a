"""One module for each way of hiding a fleet. `sim.placement` says what a module holds."""
