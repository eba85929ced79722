PYTHON ?= python3
VENV ?= .venv
BIN = $(VENV)/bin

.PHONY: gifs test floors lint bench docs clean
.PRECIOUS: $(VENV)/.%

gifs: $(VENV)/.installed
	$(BIN)/linreg-viz render configs -o output

test: $(VENV)/.group-test
	$(BIN)/python -m compileall -q linreg_viz scenes configs
	$(BIN)/pytest -n auto

floors: $(VENV)/.installed
	$(PYTHON) -m venv --clear --without-pip $(VENV)/floors
	sed -n 's/^    "\([a-z-]*\)>=\([0-9.]*\)",$$/\1==\2/p; s/^video = ."av>=\([0-9]*\)".$$/av==\1/p' pyproject.toml > $(VENV)/floors.txt
	$(BIN)/python -m pip --python $(VENV)/floors install --quiet -r $(VENV)/floors.txt --group test --editable .
	$(VENV)/floors/bin/pytest -n auto -W ignore::DeprecationWarning

lint: $(VENV)/.group-lint
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports --no-cache

bench: $(VENV)/.group-bench
	$(BIN)/python -m compileall -q linreg_viz scenes configs
	$(BIN)/python benchmarks/run.py

docs: $(VENV)/.installed
	$(BIN)/python docs/build.py

clean:
	$(PYTHON) -m linreg_viz clean output
	rm -rf build/lib/linreg_viz build/bdist.* linreg_viz.egg-info .mypy_cache .pytest_cache .ruff_cache
	-rmdir build/lib build 2>/dev/null
	find linreg_viz scenes configs tests -name __pycache__ -prune -exec rm -r {} +

$(VENV)/.installed: pyproject.toml
	$(PYTHON) -m venv $(VENV)
	$(BIN)/python -m pip install --quiet 'pip>=25.1'
	PYTHONWARNINGS=ignore $(BIN)/python -m pip install --quiet --editable .
	touch $@

$(VENV)/.group-%: $(VENV)/.installed
	$(BIN)/python -m pip install --quiet --group $*
	touch $@
