PYTHON ?= python3
BIN = .venv/bin

.PHONY: run site test test-browser lint check-wheels bench browser check-image

run: .venv/installed
	$(BIN)/gdlab $(ARGS)

site: .venv/installed
	$(BIN)/gdlab site -o site

test: .venv/installed-dev
	$(BIN)/pytest -n 2 --dist worksteal --ignore tests/browser $(ARGS)

# The app, the static site, notebooks, installs and the proxy, all in Chromium. It needs Node.js too.
test-browser: browser node_modules $(BIN)/nginx
	$(BIN)/pytest -n 2 --dist loadfile tests/browser $(ARGS)

lint: .venv/installed-dev node_modules
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	PYTHONPATH=. $(BIN)/lint-imports --no-cache
	npx eslint .
	npx prettier --check "gdview/**/*.{js,mjs,ts}"
	npx tsc

check-wheels: .venv/installed
	$(BIN)/python deploy/check_wheels.py

bench: browser
	$(if $(BASELINE),,$(error Name the baseline app: make bench BASELINE=path/to/frames_app.py))
	$(BIN)/python -m benchmarks "$(BASELINE)" $(ARGS)

check-image: browser
	deploy/check-image.sh

# If this fails the other tests still run, and the proxy's fail, saying what to install.
$(BIN)/nginx: | .venv/installed
	-deploy/get-nginx.sh $(BIN)

browser: .venv/installed-dev
	$(BIN)/python -m benchmarks.rig

.venv/installed: requirements.txt pyproject.toml
	test -x $(BIN)/python || $(PYTHON) -m venv .venv
	$(BIN)/python -m pip install --quiet -r requirements.txt -e .
	touch $@

.venv/installed-dev: requirements-dev.txt .venv/installed
	$(BIN)/python -m pip install --quiet -r requirements-dev.txt
	touch $@

node_modules: package.json
	npm install --no-audit --no-fund
	touch $@
