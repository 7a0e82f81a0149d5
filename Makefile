PYTHON ?= python3
VENV ?= .venv
BIN = $(VENV)/bin

.PHONY: demo test lint

demo: $(VENV)/core
	$(BIN)/boxwood demo

test: $(VENV)/all
	$(BIN)/pytest -n auto --maxprocesses 4 --dist loadfile

lint: $(VENV)/all
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

$(VENV)/core: pyproject.toml
	$(PYTHON) -m venv $(VENV)
	$(BIN)/python -m pip install -q uv
	$(BIN)/uv pip install -q --compile-bytecode -p $(VENV) -e .
	touch $@

# PyTorch comes through pip, which follows any pip configuration that points to its small CPU build.
$(VENV)/all: $(VENV)/core
	$(BIN)/python -m pip install -q --no-compile torch==2.13.0
	$(BIN)/uv pip install -q --compile-bytecode -p $(VENV) -e ".[documents,encoders,gpu,dask]" --group test --group lint
	touch $@
