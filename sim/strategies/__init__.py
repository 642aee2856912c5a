"""One module for each way of shooting, beside the code that they share. `sim.players.built_in` says what one holds."""
