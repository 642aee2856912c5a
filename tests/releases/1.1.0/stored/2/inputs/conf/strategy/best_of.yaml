looks: 5
allowed:
  looks: {min: 1}
