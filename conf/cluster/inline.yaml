defaults: [local, _self_]
description: This process, with no Ray, for debugging and tiny runs
kind: inline
