import pytest


@pytest.fixture(autouse=True)
def _in_an_empty_folder(folder, no_figures):
    pass


@pytest.fixture
def write(folder):
    def write(source, settings="", group="strategy", name="mine"):
        (folder / "conf" / group).mkdir(parents=True, exist_ok=True)
        (folder / "conf" / group / f"{name}.yaml").write_text(settings)
        (folder / "conf" / group / f"{name}.py").write_text(source)

    return write
