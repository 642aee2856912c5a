defaults: [hasbro, _self_]
rows: 4
columns: 4
fleet: [3, 2]
