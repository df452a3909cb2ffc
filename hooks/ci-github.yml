# Written by `handover init --ci github`. Make it a required check, or it only reports.
name: handover
on:
  push:
    branches: [@BRANCH@]
  pull_request:
    # `edited`, because a squash makes the title the commit's subject.
    types: [opened, edited, reopened, synchronize]
  merge_group:
permissions:
  contents: read
jobs:
  handover:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v5
        with:
          fetch-depth: 0
      - name: Fetch the tip that a forced push replaced
        if: github.event.forced
        env:
          BEFORE: ${{ github.event.before }}
        run: git fetch --no-tags origin "$BEFORE" || true
      - uses: actions/setup-python@v6
        with:
          python-version: "3.13"
      - env:
          HANDOVER_SOURCE: @SOURCE@
        run: python -m pip install --quiet "$HANDOVER_SOURCE"
      - run: handover check --ci
