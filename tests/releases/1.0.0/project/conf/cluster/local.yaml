description: A private Ray on this machine, on loopback
kind: local
workers: null  # One for each core.
address: null
patience: 300  # Seconds to wait for a CPU, or for an S3 server that has gone away.
task_games: null  # Sized to take about a second.
