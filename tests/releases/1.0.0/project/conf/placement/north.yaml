depth: 5
