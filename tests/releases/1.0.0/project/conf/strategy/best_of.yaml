description: The best of a few random cells
looks: 5
allowed:
  looks: {min: 1}
