# The nightly regression sweep. A regression fails the run. docs/cluster.md has the rest.
name: nightly

on:
  schedule:
    - cron: "17 3 * * *"
  workflow_dispatch:

permissions:
  contents: read

concurrency: nightly

jobs:
  regress:
    runs-on: ubuntu-latest
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v4
        with:
          persist-credentials: false
      - uses: actions/setup-python@v5
        with:
          python-version: "3.11"
          cache: pip
          cache-dependency-path: requirements.lock
      - run: make setup

      # With no MLflow server, the nights add up in a SQLite file that each run hands on to the next.
      - uses: actions/cache/restore@v4
        with:
          path: results/ml*
          key: nights-${{ github.run_id }}-${{ github.run_attempt }}
          restore-keys: nights-
      - run: .venv/bin/python -m pipeline regress out=results/nightly
        env:
          MLFLOW_TRACKING_URI: ${{ secrets.MLFLOW_TRACKING_URI }}
      - if: ${{ !cancelled() && hashFiles('results/mlflow.db') != '' }}
        uses: actions/cache/save@v4
        with:
          path: results/ml*
          key: nights-${{ github.run_id }}-${{ github.run_attempt }}

      - if: ${{ !cancelled() }}
        uses: actions/upload-artifact@v4
        with:
          name: nightly-${{ github.run_attempt }}
          path: |
            results/nightly
            results/mlflow.db
