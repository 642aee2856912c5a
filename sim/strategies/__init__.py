"""One module for each way of shooting, beside the code that they share. `sim.plugins.shooting` says what one holds."""
