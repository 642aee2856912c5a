"""Logs reports to MLflow. MLflow is output only: whatever it holds can be rebuilt from the store."""

from pipeline.output.tracking.access import check_database, find_experiment, log_report, viewable
from pipeline.output.tracking.addresses import check_address, database_path, engine_uri, runs_link
from pipeline.output.tracking.artifacts import artifacts_folder
from pipeline.output.tracking.client import QUIET
from pipeline.output.tracking.entries import Labels
from pipeline.output.tracking.experiments import EXPERIMENT, NIGHTLY_EXPERIMENT
from pipeline.output.tracking.names import check_names
from pipeline.output.tracking.server import check_server

__all__ = [
    "EXPERIMENT",
    "NIGHTLY_EXPERIMENT",
    "QUIET",
    "Labels",
    "artifacts_folder",
    "check_address",
    "check_database",
    "check_names",
    "check_server",
    "database_path",
    "engine_uri",
    "find_experiment",
    "log_report",
    "runs_link",
    "viewable",
]
