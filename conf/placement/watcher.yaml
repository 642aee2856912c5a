description: Keeps its ships off the squares that the shooter fired at first in the earlier games of a series
module: sim.placements.watcher
scout_shots: 17  # The shots of each game that it counts.
bans: 10
allowed:
  scout_shots: {min: 1, max: 676}
  bans: {min: 0, max: 676}
traits:
  learns: true
