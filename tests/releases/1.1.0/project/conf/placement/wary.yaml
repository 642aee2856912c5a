description: Keeps off the last opening
