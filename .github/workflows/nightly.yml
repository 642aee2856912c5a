# The nightly regression sweep. A regression fails the run. docs/cluster.md has the rest.
name: nightly

on:
  schedule:
    - cron: "17 3 * * *"
  workflow_dispatch:

permissions:
  contents: read
  actions: read  # To fetch the last night's artifact.

concurrency: nightly

jobs:
  regress:
    runs-on: ubuntu-latest
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v7
        with:
          persist-credentials: false
      - uses: actions/setup-python@v7
        with:
          python-version: "3.11"
          cache: pip
          cache-dependency-path: requirements.lock
      - run: make setup

      # With no MLflow server, the nights add up in a SQLite file, which each artifact hands on to the next.
      - id: last
        name: Find the last night of this branch
        shell: bash
        env:
          GH_TOKEN: ${{ github.token }}
        run: |
          gh api --paginate "repos/$GITHUB_REPOSITORY/actions/artifacts?per_page=100" |
            jq --slurp --raw-output --arg branch "$GITHUB_REF_NAME" '
              [.[].artifacts[]
                | select((.name | test("^nightly-[0-9]+$")) and (.expired | not))
                | select(.workflow_run | .head_branch == $branch and .head_repository_id == .repository_id)]
              | max_by(.created_at) // empty
              | "name=\(.name)", "run=\(.workflow_run.id)"' >> "$GITHUB_OUTPUT"
      - if: steps.last.outputs.run
        uses: actions/download-artifact@v8
        with:
          name: ${{ steps.last.outputs.name }}
          run-id: ${{ steps.last.outputs.run }}
          github-token: ${{ github.token }}
          path: results
      - id: history
        name: Keep its runs, and drop its report
        run: rm -rf results/nightly

      - run: .venv/bin/python -m pipeline regress out=results/nightly
        env:
          MLFLOW_TRACKING_URI: ${{ secrets.MLFLOW_TRACKING_URI }}

      # Not if the history couldn't be fetched: the next night would carry on from an artifact without it.
      - if: ${{ !cancelled() && steps.history.outcome == 'success' }}
        uses: actions/upload-artifact@v7
        with:
          name: nightly-${{ github.run_attempt }}
          retention-days: 90
          path: |
            results/nightly
            results/mlflow.db
            results/mlartifacts
