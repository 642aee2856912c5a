description: Your own layouts, from the CSV file at placement.path
module: sim.placements.file
path: people.csv
