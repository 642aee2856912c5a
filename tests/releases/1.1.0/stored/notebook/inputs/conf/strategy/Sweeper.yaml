file: Sweeper.pickle
compiled: false
step: 7
