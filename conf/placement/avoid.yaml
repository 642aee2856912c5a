description: The paper's adversary. It watches where a strategy fires first, and keeps its ships off those squares
module: sim.placements.avoid
scout_games: 5000
scout_shots: 17
bans: 10
scoutings: .inf  # How many the mean is an average over. inf is 25 for every 250,000 games, and 1 is as in the paper.
banned: null  # Squares such as [E5,F6]. Give them to skip the scouting.
allowed:
  scout_games: {min: 1, max: 10000000}
  scout_shots: {min: 1, max: 676}
  bans: {min: 0, max: 676}
  scoutings: {min: 1}
traits:
  studied: banned
  study_name: scouting
  in_series: watcher
  lists: [banned]
  if_absent: {scoutings: 1}
