# Needs only Python 3.11+ and make, and npm for the VS Code extension. The rest is installed inside the clone.
PYTHON ?= python3
UV := .tools/uv/bin/uv
BIN := .venv/bin
READY := .venv/.ready
VSCODE := editors/vscode
NODE_READY := $(VSCODE)/node_modules/.ready
PROGRAMS_READY := $(if $(shell command -v npm),$(addsuffix /node_modules/.ready,tests/formatters tests/coding_agents))
VSIX ?= $(VSCODE)/workdoc.vsix

export PATH := $(CURDIR)/.tools/editors/bin:$(PATH):$(CURDIR)/.tools/uv/bin

.PHONY: help demo test lint docs bench lint-vscode vsix screenshots
help: ## List these targets
	@grep -hE '^[a-z-]+:.*## ' $(MAKEFILE_LIST) | sed -E 's/:.*## /\t/' | expand -t 14

$(UV):
	$(PYTHON) -m venv .tools/uv
	.tools/uv/bin/python -m pip install --quiet --disable-pip-version-check "uv>=0.13,<0.14"

$(READY): pyproject.toml uv.lock | $(UV)
	$(UV) sync --quiet --locked --python "$$($(PYTHON) -c 'import sys; print(sys.executable)')"
	@touch $@

demo: $(READY) ## Follow the guide's task, playing both the person and the agent
	@$(BIN)/python docs/demo.py

tests/%/node_modules/.ready: tests/%/package.json tests/%/package-lock.json
	cd tests/$* && npm ci --ignore-scripts --no-audit --no-fund --loglevel=error
	@touch $@

test: $(READY) $(PROGRAMS_READY) ## Run the tests, and list those skipped for want of an editor
	@$(BIN)/python -m compileall -q grammar lsp  # Most tests start the command anew.
	$(BIN)/pytest -n auto --dist loadgroup

lint: $(READY) ## Run Ruff, mypy and import-linter
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy
	$(BIN)/mypy --platform win32 --cache-dir .mypy_cache/win32
	$(BIN)/lint-imports

docs: $(READY) ## Remake the manual's pages for diagnostics, commands and settings, and the plug-in
	cd tests && ../$(BIN)/python -m manual.generate

bench: $(READY) ## Time the server and the commands, beside rumdl, and Marksman if it is on PATH
	cd tests && ../$(UV) run --quiet --no-sync --with rumdl python -m bench.run

$(NODE_READY): $(VSCODE)/package.json $(VSCODE)/package-lock.json
	cd $(VSCODE) && npm ci --ignore-scripts --no-audit --no-fund --loglevel=error
	@touch $@

lint-vscode: $(NODE_READY) ## Run tsc and ESLint on the VS Code extension
	cd $(VSCODE) && npm run --silent lint

vsix: $(NODE_READY) | $(UV) ## Build the VS Code extension, with the server's wheel inside
	rm -rf $(VSCODE)/dist
	$(UV) build --quiet --wheel --out-dir $(VSCODE)/dist
	cd $(VSCODE) && npm run --silent package -- --out "$(abspath $(VSIX))"

screenshots: $(READY) ## Remake docs/images/, with code-server and Chromium
	PYTHONPATH=tests $(BIN)/python tests/editors/screenshots.py
