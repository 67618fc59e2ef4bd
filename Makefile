# Needs only Python 3.11+ and make. Everything else is installed into .tools/ and .venv/.
PYTHON ?= python3
UV := .tools/uv/bin/uv
BIN := .venv/bin
READY := .venv/.ready

export PATH := $(CURDIR)/.tools/editors/bin:$(PATH):$(CURDIR)/.tools/uv/bin

.PHONY: help demo test lint
help: ## List these targets
	@grep -hE '^[a-z-]+:.*## ' $(MAKEFILE_LIST) | sed -E 's/:.*## /\t/' | expand -t 12

$(UV):
	$(PYTHON) -m venv .tools/uv
	.tools/uv/bin/python -m pip install --quiet --disable-pip-version-check "uv>=0.13,<0.14"

$(READY): pyproject.toml uv.lock | $(UV)
	$(UV) sync --quiet --locked --python "$$($(PYTHON) -c 'import sys; print(sys.executable)')"
	@touch $@

demo: $(READY) ## Run a pass on a copy of an example, and show the result
	@mkdir -p .tools/demo && cp docs/examples/export.workdoc.md .tools/demo/
	@echo '$$ workdoc pass export.workdoc.md'
	@cd .tools/demo && ../../$(BIN)/workdoc pass export.workdoc.md --backend rules
	@echo; diff -U2 docs/examples/export.workdoc.md .tools/demo/export.workdoc.md || true
	@echo; echo '$$ workdoc status'
	@cd .tools/demo && ../../$(BIN)/workdoc status

test: $(READY) ## Run the tests
	$(BIN)/pytest -n auto

lint: $(READY) ## Run Ruff, mypy and import-linter
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy
	$(BIN)/lint-imports
