"""Plays a tournament's entrants, who are strangers.

A `sandbox` holds each process, a `guarded` conversation keeps its clock, and an `entry` makes a player of it. `bouts`
plays their duels, with `faults` as forfeits. `qualifying` builds and tries each entry, after `warming`, and `officials`
hands out the work.
"""
