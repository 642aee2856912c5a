# Every key can be overridden on the command line. docs/configuration.md describes them.
defaults:
  - strategy: weighted
  - placement: random  # `sweep` and `analyze` take random,avoid unless told otherwise.
  - rules: hasbro
  - cluster: local
  - _self_

games: 200000
precision: null
seed: 0
paired: false
salvo: false

compare: baseline
redraws: 10000
code: null

store: results/games
out: null
figures: [png]
tracking:
  uri: null
  experiment: null
  enabled: true

debug: false
preview: false

narrow:
  rounds: 0
  scoutings: 40

regress:
  baseline: null
  update: false
  false_alarm_rate: 0.001

game: 0
shot: null
port: 5000
effort: 1.0
