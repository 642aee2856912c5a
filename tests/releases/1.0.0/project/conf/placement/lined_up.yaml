gap: 2
