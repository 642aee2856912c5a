import pytest

from tests.series.tools import write_own


@pytest.fixture(autouse=True)
def _in_an_empty_folder(folder, no_figures):
    pass


@pytest.fixture
def write(folder):
    def write(source, settings="", group="strategy", name="mine"):
        write_own(group, name, source, settings)

    return write
