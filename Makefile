PYTHON ?= python$(shell cat .python-version)
VENV ?= .venv
BIN = $(VENV)/bin
PLAIN = $(VENV)-plain

.PHONY: demo test test-plain lint

demo: $(VENV)/core
	$(BIN)/boxwood demo

test: $(VENV)/all
	$(BIN)/pytest -n auto --maxprocesses 4 --dist loadfile

# What a user gets: the built package with no extra, and the newest version of each dependency.
test-plain: $(VENV)/core
	$(PYTHON) -m venv --clear $(PLAIN)
	$(BIN)/uv pip install -q --refresh -p $(PLAIN) .
	cd $(PLAIN) && bin/boxwood demo -o demo.boxwood --texts demo.xlsx
	cd $(PLAIN) && bin/boxwood report demo.boxwood demo.xlsx -o demo.html
	cd $(PLAIN) && bin/python -c "import boxwood.workbench"

lint: $(VENV)/all
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

$(VENV)/core: pyproject.toml
	$(PYTHON) -m venv $(VENV)
	$(BIN)/python -m pip install -q uv
	$(BIN)/uv pip install -q --compile-bytecode -p $(VENV) -e .
	$(BIN)/python -m compileall -q src
	touch $@

$(VENV)/all: $(VENV)/core
	$(BIN)/uv pip install -q -p $(VENV) -e ".[documents,encoders,gpu,dask]" --group test --group lint
	touch $@
