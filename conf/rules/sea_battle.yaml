defaults: [hasbro, _self_]
description: Sea Battle. Ten ships that never touch, each announced when it sinks
fleet: [4, 3, 3, 2, 2, 2, 1, 1, 1, 1]
touching: never
feedback: sunk
