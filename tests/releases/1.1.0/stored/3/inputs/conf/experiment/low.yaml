# @package _global_
defaults:
  - override /placement: uniform
rules:
  fleet: [4, 3, 2]
hydra:
  sweeper:
    params:
      exponent: 1,2,3
