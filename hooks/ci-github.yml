# Written by `handover init --ci github`. Make it a required check, or it only reports.
name: handover
on:
  push:
    branches: [@BRANCH@]
  pull_request:
    # `edited`, because the title and the description count. `closed`, to name any line that the button lost.
    types: [opened, edited, reopened, synchronize, closed]
  merge_group:
permissions:
  contents: read
jobs:
  handover:
    if: github.event.action != 'closed' || github.event.pull_request.merged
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
      - name: Fetch a merged request's own commits, and the newest tip of its base
        if: github.event.pull_request.merged
        env:
          NUMBER: ${{ github.event.pull_request.number }}
          BASE: ${{ github.event.pull_request.base.ref }}
        run: git fetch --no-tags origin "refs/pull/$NUMBER/head" "+refs/heads/$BASE:refs/remotes/origin/$BASE"
      - uses: actions/setup-python@v6
        with:
          python-version: "3.13"
      - env:
          HANDOVER_SOURCE: @SOURCE@
        run: python -m pip install --quiet "$HANDOVER_SOURCE"
      - run: handover check --ci
