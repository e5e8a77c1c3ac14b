PYTHON ?= python3
HOST ?= 127.0.0.1
PORT ?= 8000
BIN := .venv/bin
PIP := $(BIN)/python -m pip install --quiet --disable-pip-version-check

.PHONY: run test bench lint lint-scripts requirements

run: .venv/run.stamp
	@exec $(BIN)/slopewise serve --demo --host $(HOST) --port $(PORT)

# The tests start many processes, and each would otherwise compile all that it imports.
test: .venv/dev.stamp
	PYTHONDONTWRITEBYTECODE= $(BIN)/pytest -n auto --maxprocesses 4 --dist worksteal $(ARGS)

bench: .venv/dev.stamp
	$(BIN)/python -m benchmarks.load $(ARGS)

lint: .venv/dev.stamp
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports
	$(BIN)/python manage.py makemigrations --check --dry-run --settings tests.settings

# Needs Node.js. ARGS=--write applies Biome's formatting.
lint-scripts: node_modules/.package-lock.json
	.ci/check-scripts $(ARGS)

node_modules/.package-lock.json: package-lock.json
	npm ci --no-audit --no-fund

# Needs uv. Run it after changing the dependencies in pyproject.toml.
requirements:
	uv pip compile --quiet --universal --python-version 3.11 --no-header --no-annotate \
		pyproject.toml -o requirements.txt
	uv pip compile --quiet --universal --python-version 3.11 --no-header --no-annotate \
		pyproject.toml --all-extras -c requirements.txt -o requirements-dev.txt

.venv/run.stamp: requirements.txt pyproject.toml
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "Slopewise needs Python 3.11 or later. Name one: make PYTHON=python3.11")'
	@echo "Installing Slopewise into .venv"
	@test -x $(BIN)/pip || $(PYTHON) -m venv .venv
	@$(PIP) -r requirements.txt -e .
	@touch $@

.venv/dev.stamp: requirements-dev.txt .venv/run.stamp
	@echo "Installing the test tools into .venv"
	@$(PIP) -r requirements-dev.txt
	@touch $@
