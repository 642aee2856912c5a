description: Learns the hider's habits within a series, and trusts each as far as it has predicted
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
