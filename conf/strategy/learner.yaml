description: Learns the hider's habits over a series of games, and trusts each habit as far as it has proved right
module: sim.strategies.learner
path: null  # People's layouts to start from. The rest say how to read them, as for placement=file.
skip_faulty: null
count_from: null
x: null
letters: null
corner: null
split: null
allowed:
  skip_faulty: [true, false]
  count_from: [0, 1]
  x: [column, row]
  letters: [rows, columns]
  split: [first]
traits:
  learns: true
