"""A pytest plugin, named in pyproject.toml. MLflow takes seconds to make a database, so tests copy the first one."""

import pytest

from pipeline.output.tracking import migration
from pipeline.output.tracking.database import copy_database


@pytest.fixture(scope="session", autouse=True)
def new_databases_are_copies(tmp_path_factory):
    first, create = tmp_path_factory.mktemp("empty") / "mlflow.db", migration.create

    def copy_the_first(database):
        if not first.exists():
            create(first)
        copy_database(first, database)

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(migration, "create", copy_the_first)
        yield
