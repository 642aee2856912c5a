description: The paper's adversary, which keeps off the cells that the shooter calls most
module: sim.placements.avoid
scout_games: 500
scout_shots: 17
bans: 6
banned: null  # Cells such as [E5,F6]. Give them to skip the scouting.
allowed:
  scout_games: {min: 1, max: 10000000}
  scout_shots: {min: 1, max: 676}
  bans: {min: 0, max: 676}
