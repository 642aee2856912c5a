PYTHON ?= python3
BIN := .venv/bin

.PHONY: sweep test test-slow lint setup lock

sweep: setup  ## The paper's central experiment, at full size.
	$(BIN)/python -m pipeline sweep 'exponent=range(1,101)'

test: setup
	$(BIN)/python -m pytest -q -n 2 --dist worksteal -m 'not slow'

test-slow: setup  ## Needs SeaweedFS, Chromium, Slurm and the validators that .ci/run installs; skips what is missing.
	$(BIN)/python -m pytest -q -n 3 --dist loadfile --no-loadscope-reorder -m slow

lint: setup
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports --no-logo

setup: .venv/installed

.venv/installed: requirements.lock pyproject.toml
	@$(PYTHON) -c 'import sys; (3, 11) <= sys.version_info < (3, 15) or sys.exit("This needs Python 3.11 to 3.14: make PYTHON=/path/to/python")'
	$(PYTHON) -m venv .venv
	$(BIN)/python -m pip install --quiet --no-deps --no-compile --requirement requirements.lock
	@# pip would compile on one core. It too passes over the few files that are for another Python.
	$(BIN)/python -m compileall -qq -j 0 .venv/lib || true
	$(BIN)/python -m pip install --quiet --no-deps --no-build-isolation --editable .
	touch $@

lock:  ## Needs uv.
	uv pip compile --universal --python-version 3.11 --extra dev --no-annotate --no-header pyproject.toml -o requirements.lock
