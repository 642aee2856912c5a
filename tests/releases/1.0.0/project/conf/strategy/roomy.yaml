description: Hunts a uniform open even cell. The paper's Default
module: sim.strategies.pattern
grid: even
finish: room
skip_dead: false
allowed:
  finish: [axis, room]
