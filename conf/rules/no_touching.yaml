defaults: [hasbro, _self_]
description: House rules in which ships never touch, and a ship is named only when it sinks
touching: never
feedback: sunk
