"""Pure functions from histograms of game results to findings and figures."""
