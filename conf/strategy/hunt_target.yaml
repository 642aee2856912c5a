defaults: [checkerboard, _self_]
description: Hunts a uniform open cell
grid: all
