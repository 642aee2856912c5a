description: Plays the layouts that people drew, which it reads from the file or folder at placement.path
module: sim.placements.file
path: ???
skip_faulty: null  # true goes on without the hand-ins that can't be read.
# The rest settle what a file leaves open. A message names the one that is needed.
count_from: null  # Whether the first row and column are numbered 0 or 1.
x: null  # Whether a table's x is the column or the row.
letters: null  # Whether the D of D7 counts rows or columns.
corner: null  # The spreadsheet's cell, such as B3, at which a board with no headings and no frame starts.
split: null  # first takes the first way to split touching crosses into ships.
owner: null  # Whether each subfolder, each file or each layout is one person's.
allowed:
  skip_faulty: [true, false]
  count_from: [0, 1]
  x: [column, row]
  letters: [rows, columns]
  split: [first]
  owner: [folder, file, layout]
traits:
  is_of_people: true
