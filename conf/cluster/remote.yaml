defaults: [local, _self_]
description: A running Ray cluster, at cluster.address or RAY_ADDRESS
kind: remote
