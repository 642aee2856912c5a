# What is played unless the command line says otherwise. `--help` lists the other keys, with their defaults.
defaults:
  - strategy: weighted
  - placement: random  # `sweep` and `analyze` take random,avoid unless told otherwise.
  - rules: hasbro
  - cluster: local
  - _self_
