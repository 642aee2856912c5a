defaults: [checkerboard, _self_]
description: Hunts at random, and fires around a hit until that ship sinks
grid: all
