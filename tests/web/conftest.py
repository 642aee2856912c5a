import pytest

from tests.web.serving import POND, Server, write

IN_ROWS = """
class Shooter:
    def choose(self, view):
        {before}
        return divmod(len(view.history), view.rules.columns)
"""
OWN = {
    "rows": "pass",
    "breaks": "len(view.history) < 10 or self.missing",
    "held": "import os, time; [time.sleep(0.05) for _ in iter(lambda: os.path.exists('go'), True)]",
}


@pytest.fixture(scope="package")
def server(tmp_path_factory):
    folder = tmp_path_factory.mktemp("served")
    write(folder, {"conf/rules/pond.yaml": POND, "conf/strategy/torn.yaml": "a: [", "secret.txt": "secret"})
    for name, before in OWN.items():
        code = IN_ROWS.format(before=before)
        write(folder, {f"conf/strategy/{name}.py": code, f"conf/strategy/{name}.yaml": "compiled: false\n"})
    with Server(folder, "time_limit=600") as running:
        yield running
