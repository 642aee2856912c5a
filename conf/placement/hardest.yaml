description: Searches for the one layout on which a strategy takes longest, and always plays that
module: sim.placements.hardest
restarts: 8
effort: 1.0  # Each restart plays about 200,000 games for each unit of effort.
layout: null  # Such as 'A1-A5 C1-C4 E1-E3 G1-G3 J9-J10'. Give it to skip the search.
allowed:
  restarts: {min: 1, max: 1000}
  effort: {min: 0.001, max: 1000}
traits:
  studied: layout
  study_name: searched layout
  is_worst_case: true
