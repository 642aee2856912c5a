"""Installs the package as a user would."""

import os
import subprocess
import sys
import sysconfig
import venv

from tests.support import ROOT


def install(folder, source):
    """A new environment that borrows this one's dependencies, but not its link to the checkout."""
    venv.create(folder)
    (packages,) = folder.glob("lib/python*/site-packages")
    (packages / "dependencies.pth").write_text(sysconfig.get_path("purelib"))
    pip = [folder / "bin/python", "-m", "pip", "install", "--quiet", "--no-deps", "--no-build-isolation", "--no-index"]
    subprocess.run([*pip, "--ignore-installed", source], check=True, cwd=folder)
    environment = os.environ | {"PATH": f"{folder / 'bin'}{os.pathsep}{os.environ['PATH']}"}
    assert run("python -c 'import sim; print(sim.__file__)'", folder, environment).startswith(str(folder))
    return environment


def run(line, folder, environment):
    done = subprocess.run(["bash", "-c", line], cwd=folder, env=environment, input="", capture_output=True, text=True)
    assert done.returncode == 0, f"{line}\n{done.stderr}"
    return done.stdout


def install_wheel(folder):
    subprocess.run([sys.executable, "-m", "hatchling", "build", "-t", "wheel", "-d", folder], cwd=ROOT, check=True)
    return install(folder / "environment", next(folder.glob("*.whl")))
