PYTHON ?= python3
VENV ?= .venv
BIN = $(VENV)/bin
LOWEST = $(VENV)-lowest
PLAIN = $(VENV)-plain
PYTEST = pytest -n auto --maxprocesses 4 --dist loadfile

.PHONY: demo test test-lowest test-plain lint

demo: $(VENV)/core
	$(BIN)/boxwood demo

test: $(VENV)/all
	$(BIN)/$(PYTEST)

test-lowest: $(LOWEST)/all
	$(LOWEST)/bin/$(PYTEST)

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

# PyTorch comes through pip, which follows any pip configuration that points to its small CPU build.
$(VENV)/all: $(VENV)/core
	$(BIN)/python -m pip install -q --no-compile torch==2.13.0
	$(BIN)/uv pip install -q --compile-bytecode -p $(VENV) -e ".[documents,encoders,gpu,dask]" --group test --group lint
	touch $@

# The lowest versions that pyproject.toml allows. sentence-transformers is left out, as it would raise others.
$(LOWEST)/all: $(VENV)/core
	$(PYTHON) -m venv --clear $(LOWEST)
	$(BIN)/uv pip install -q --compile-bytecode -p $(LOWEST) --resolution lowest-direct -e ".[documents,dask]"
	$(BIN)/uv pip install -q -p $(LOWEST) -e ".[documents,dask]" --group test
	$(LOWEST)/bin/python -m pip install -q --no-compile torch==2.13.0
	touch $@
