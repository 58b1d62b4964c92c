PYTHON ?= python3
BIN := .venv/bin
READY := .venv/.ready
WINDOWS ?= .venv/windows

.PHONY: run setup test test-windows lint check bench kills merges offers keys screenshots docs wheels

run: $(READY)
	@$(BIN)/soloterm $(FILE)

setup: $(READY)

test: $(READY)
	$(BIN)/pytest -q -n auto --dist worksteal

test-windows: $(READY)
	PYTHON=$(BIN)/python scripts/test-windows.sh "$(WINDOWS)" $(TESTS)

lint: $(READY)
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

check: lint test

bench: $(READY)
	@$(BIN)/python -m compileall -q soloterm
	$(BIN)/python -m scripts.bench

kills: $(READY)
	$(BIN)/python -m scripts.kills

merges: $(READY)
	$(BIN)/python -m scripts.merges

offers: $(READY)
	$(BIN)/python -m scripts.first_offers $(OPTIONS)

keys: $(READY)
	$(BIN)/python -m scripts.keys $(PRESET)

screenshots: $(READY)
	$(BIN)/python -m scripts.screenshots
	$(BIN)/python -m scripts.recording

docs: $(READY)
	$(BIN)/python -m scripts.reference
	$(BIN)/python -m scripts.game_schema

wheels:
	$(PYTHON) -m scripts.wheels

$(READY): pyproject.toml requirements-dev.txt
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "soloterm needs Python 3.11 or later. Try: make PYTHON=python3.12")'
	@echo "Setting up .venv (once, about a minute)"
	@$(PYTHON) -m venv .venv
	@$(BIN)/python -m pip install --quiet --disable-pip-version-check -r requirements-dev.txt -e .
	@$(BIN)/python -m compileall -q soloterm
	@touch $@
