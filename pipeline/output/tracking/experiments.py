"""Finds or makes the experiment that runs are logged to."""

from pathlib import Path
from typing import Any

from pipeline.output.tracking.artifacts import artifacts_folder
from pipeline.output.tracking.ownership import OURS, our_experiments
from pipeline.support.messages import note

EXPERIMENT = "battleship"
NIGHTLY_EXPERIMENT = "battleship-nightly"
_KIND = {"mlflow.experimentKind": "custom_model_development"}  # Or the UI opens on its view for language models.


def undeleted(client: Any, name: str) -> tuple[str, Any]:
    """The first of NAME, NAME-2, NAME-3 and so on that is not deleted, and its experiment if it has one yet.

    MLflow keeps a deleted experiment's name, and restoring the experiment would restore all of its runs.
    """
    candidate, number = name, 1
    while (found := client.get_experiment_by_name(candidate)) and found.lifecycle_stage == "deleted":
        number += 1
        candidate = f"{name}-{number}"
    return candidate, found


def experiment_to_log_to(client: Any, wanted: str, database: Path | None) -> str:
    """Returns the experiment's id."""
    name, found = undeleted(client, wanted)
    if name != wanted:
        note(f"MLflow's experiment '{wanted}' was deleted, so this run goes to '{name}'.")
    if not found:
        try:
            if database:
                return client.create_experiment(name, artifacts_folder(database).as_uri(), _KIND | {OURS: "true"})
            return client.create_experiment(name, tags=_KIND)  # Where its files go is the server's choice.
        except Exception:
            if not (found := client.get_experiment_by_name(name)):  # Unless another driver has just made it.
                raise
    if database and OURS not in found.tags and int(found.experiment_id) in our_experiments(database):
        client.set_experiment_tag(found.experiment_id, OURS, "true")  # It stays ours if a release's runs are purged.
    return found.experiment_id
