# Each target sets up what it needs, in .venv.
PYTHON ?= python3
BIN := .venv/bin
PAGE_TOOLS := .venv/page-tools/node_modules/.bin
# Without bytecode, each of the tests' many processes would compile all that it imports.
unexport PYTHONDONTWRITEBYTECODE

.PHONY: demo test lint bench

demo: .venv/installed
	$(BIN)/cardwright check classic
	$(BIN)/cardwright test classic
	$(BIN)/cardwright simulate classic --deck mage --deck warrior --games 100000 --seed 1

test: .venv/developing
	$(BIN)/pytest -n auto --dist worksteal

# The tests run on Linux, so the types are checked as for Windows, which finds what it lacks.
lint: .venv/developing .venv/page-tools
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy --platform win32
	$(BIN)/lint-imports
	$(PAGE_TOOLS)/tsc --project .
	$(PAGE_TOOLS)/tsc --project src/cardwright/shipping/service
	$(PAGE_TOOLS)/prettier --check --print-width 100 --log-level warn src/cardwright/table/static \
		src/cardwright/shipping/js src/cardwright/shipping/device src/cardwright/shipping/service

bench: .venv/developing
	$(BIN)/python -m benchmarks $(if $(PEER),--peer "$(PEER)")

.venv/installed: pyproject.toml
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet --editable .
	touch $@

# uv takes a tenth of pip's time over these.
.venv/developing: .venv/installed
	$(BIN)/pip install --quiet uv
	$(BIN)/uv pip install --quiet --python .venv --editable ".[dev]"
	touch $@

# They only check the page, which is served as it is written.
.venv/page-tools: | .venv/installed
	npm install --silent --no-package-lock --prefix $@ typescript@7.1 prettier@3.10.3
