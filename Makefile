PYTHON ?= python3
BIN := .venv/bin
RUNNABLE := .venv/runnable
INSTALLED := .venv/installed
NODE_TOOLS := node_modules/.installed
PIP := $(BIN)/pip --quiet --disable-pip-version-check
PYTEST := $(BIN)/pytest --numprocesses auto --dist worksteal

.PHONY: run install wheel check-image test test-quick test-suite test-scenarios lint benchmark

run: $(RUNNABLE)
	$(BIN)/teem serve --dev $(WORLD)

install: $(INSTALLED)

wheel: $(RUNNABLE)
	rm -rf build/machine_code
	env -u TEEM_CHECK_BOUNDS $(BIN)/teem compile --into build/machine_code
	TEEM_MACHINE_CODE=build/machine_code $(PIP) wheel --no-deps --wheel-dir dist .

check-image: $(INSTALLED)
	$(BIN)/python -m benchmarks.image

test: test-suite test-scenarios

test-quick: $(INSTALLED)
	$(PYTEST) --ignore tests/e2e -m 'not e2e and not slow'

test-suite: $(INSTALLED)
	$(PYTEST)

# The suite runs on bounds-checked kernels. This runs on the kernels that ship.
test-scenarios: $(INSTALLED)
	set -e; unset TEEM_CHECK_BOUNDS; \
	for world in maps/*/world.yaml; do $(BIN)/teem test $$world --seeds 3; done

lint: $(INSTALLED) $(NODE_TOOLS)
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports
	$(BIN)/gdlint clients/godot tests/e2e/godot
	$(BIN)/gdformat --check clients/godot tests/e2e/godot
	npm run --silent lint

benchmark: $(INSTALLED)
	$(BIN)/python -m benchmarks.crowd --peer
	$(BIN)/python -m benchmarks.step

$(BIN)/pip:
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "Teem needs Python 3.11 or later. Name one: make PYTHON=python3.12 ...")'
	$(PYTHON) -m venv .venv

# Without bytecode files, which take half of pip's time. Python makes the few that Teem needs.
$(RUNNABLE): pyproject.toml constraints.txt | $(BIN)/pip
	$(PIP) install --no-compile -c constraints.txt -e .
	touch $@

$(NODE_TOOLS): package.json
	npm install --no-audit --no-fund --no-package-lock
	touch $@

$(INSTALLED): pyproject.toml constraints.txt | $(BIN)/pip
	$(PIP) install -c constraints.txt -e '.[dev]'
	touch $@ $(RUNNABLE)
