"""One module for each way of shooting. `sim.strategy` says what a module holds."""
