PYTHON ?= python3
VENV ?= .venv
BIN := $(abspath $(VENV))/bin
PYTEST := $(BIN)/python -m pytest -n auto
# A folder that holds a current git. Unless you name your own, micromamba installs one.
NEWEST_GIT ?= $(CURDIR)/.tools/newest-git
AGENTS := .tools/agents
LOWEST := .venv-lowest
GITEA := .tools/gitea
ACT := .tools/act
NEWEST_PYTHON := .tools/newest-python
NO_SERVICES := not real_agents and not real_forge

.PHONY: demo test test-slow test-newest-git test-newest-python test-all test-lowest test-agents test-forge lint schemas reference bench

$(VENV)/.run: pyproject.toml
	$(PYTHON) -m venv $(VENV)
	$(BIN)/python -m pip install --quiet --editable .
	touch $@

$(VENV)/.dev: $(VENV)/.run
	$(BIN)/python -m pip install --quiet --editable '.[dev]'
	touch $@

demo: $(VENV)/.run
	@PATH="$(BIN):$$PATH" sh docs/demo.sh

test: $(VENV)/.dev
	$(PYTEST) -m 'not slow and $(NO_SERVICES)' $(ARGS)

test-slow: $(VENV)/.dev
	$(PYTEST) -m 'slow and $(NO_SERVICES)' $(ARGS)

test-newest-git: $(VENV)/.dev $(NEWEST_GIT)/git
	$(NEWEST_GIT)/git --version
	PATH="$(NEWEST_GIT):$$PATH" $(PYTEST) -m 'not slow and not any_git and $(NO_SERVICES)' --thorough $(ARGS)
	PATH="$(NEWEST_GIT):$$PATH" $(PYTEST) -m 'slow and not any_git and $(NO_SERVICES)' $(ARGS)

test-all: test test-slow test-newest-git

test-newest-python: $(NEWEST_PYTHON)/bin/python
	$< --version
	PYTHONWARNINGS=error $(MAKE) test PYTHON=$< VENV=$(NEWEST_PYTHON)-venv ARGS='-W error $(ARGS)'

$(NEWEST_PYTHON)/bin/python:
	micromamba create --yes --quiet --prefix $(CURDIR)/$(NEWEST_PYTHON) -c conda-forge python
	$(MAKE) $(NEWEST_PYTHON)-venv/.dev PYTHON=$@ VENV=$(NEWEST_PYTHON)-venv

test-lowest: $(LOWEST)/.installed
	$(LOWEST)/bin/python -m pip install --quiet --no-deps --no-build-isolation .
	tests=$$($(PYTHON) tools/lowest.py tests) && $(LOWEST)/bin/pytest $$tests $(ARGS)

$(LOWEST)/.installed: pyproject.toml
	$(PYTHON) -m venv --clear $(LOWEST)
	$(PYTHON) tools/lowest.py pins >$(LOWEST)/pins.txt
	$(LOWEST)/bin/python -m pip install --quiet --no-compile -r $(LOWEST)/pins.txt hypothesis jsonschema pytest
	touch $@

test-agents: $(VENV)/.dev $(AGENTS)/.installed
	$(PYTEST) -m real_agents tests/real_agents $(ARGS)

$(AGENTS)/.installed: tests/real_agents/package.json
	mkdir -p $(AGENTS)
	cp $< $(AGENTS)/
	npm install --silent --no-audit --no-fund --prefix $(AGENTS)
	touch $@

test-forge: $(VENV)/.dev $(GITEA)/bin/gitea $(ACT)/wheels/.fetched
	$(PYTEST) -m real_forge tests/real_forge $(ARGS)

$(GITEA)/bin/gitea:
	micromamba create --yes --quiet --prefix $(CURDIR)/$(GITEA) -c conda-forge gitea=1.25

# act runs the written workflow, which installs the tool from these wheels.
$(ACT)/wheels/.fetched: pyproject.toml | $(VENV)/.dev
	[ -x $(ACT)/bin/act ] || micromamba create --yes --quiet --prefix $(CURDIR)/$(ACT) -c conda-forge act=0.2
	$(BIN)/python -m pip download --quiet --dest $(ACT)/wheels . hatchling
	touch $@

$(NEWEST_GIT)/git:
	micromamba create --yes --quiet --prefix $(NEWEST_GIT)/conda -c conda-forge git
	ln -sf conda/bin/git $@

lint: $(VENV)/.dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

schemas: $(VENV)/.run
	$(BIN)/python tools/schemas.py

reference: $(VENV)/.run
	$(BIN)/python tools/reference.py

# Installed as a user would install it: an editable install starts more slowly.
bench:
	$(PYTHON) -m venv .venv-bench
	.venv-bench/bin/python -m pip install --quiet '.[bench]'
	.venv-bench/bin/python bench/run.py $(ARGS)
