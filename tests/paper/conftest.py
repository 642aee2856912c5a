from dataclasses import replace

import pytest

from pipeline.config.request import read_request
from pipeline.studies.paper.design import design_for


@pytest.fixture(scope="session")
def catalogue():
    """Shared, because reading the config groups is most of what a design costs."""
    return read_request("reproduce", []).catalogue


@pytest.fixture(scope="session")
def design_of(catalogue):
    return lambda *arguments: design_for(replace(read_request("reproduce", arguments), catalogue=catalogue))
