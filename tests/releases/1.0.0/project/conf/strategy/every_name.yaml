bias: 0.5
steps: [1, 3, 5, 7]
allowed:
  bias: {min: 0, max: 1}
