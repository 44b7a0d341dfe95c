PYTHON ?= python3
BIN := .venv/bin
INSTALLED := .venv/installed
PYTEST := $(BIN)/pytest --numprocesses auto --dist worksteal

.PHONY: run install test test-quick test-suite test-scenarios lint benchmark

run: $(INSTALLED)
	$(BIN)/teem serve --dev $(WORLD)

install: $(INSTALLED)

test: test-suite test-scenarios

test-quick: $(INSTALLED)
	$(PYTEST) --ignore tests/e2e -m 'not e2e and not slow'

test-suite: $(INSTALLED)
	$(PYTEST)

# The suite runs on bounds-checked kernels. This runs on the kernels that ship.
test-scenarios: $(INSTALLED)
	set -e; unset TEEM_CHECK_BOUNDS; \
	for world in maps/*/world.yaml; do $(BIN)/teem test $$world --seeds 3; done

lint: $(INSTALLED)
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

benchmark: $(INSTALLED)
	$(BIN)/python -m benchmarks.crowd --peer
	$(BIN)/python -m benchmarks.step

$(INSTALLED): pyproject.toml constraints.txt
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "Teem needs Python 3.11 or later. Name one: make PYTHON=python3.12 ...")'
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet --disable-pip-version-check -c constraints.txt -e '.[dev]'
	touch $@
