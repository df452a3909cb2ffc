# The checks that CI runs, from the project's own environment: `.venv/bin/pre-commit install`.
repos:
  - repo: local
    hooks:
      - id: lint
        name: ruff, mypy --strict and import-linter
        entry: make --silent lint
        language: system
        pass_filenames: false
        files: \.(py|toml)$
