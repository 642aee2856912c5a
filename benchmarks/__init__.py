"""Measurements of speed and scale. docs/performance.md gives the commands and the figures."""
