# Written by `handover init --ci gitea`. Make it a required check, or it only reports.
name: handover
on:
  push:
    branches: [@BRANCH@]
  pull_request:
    # `edited`, because the title and the description count. `closed`, to name any line that the button lost.
    types: [opened, edited, reopened, synchronize, closed]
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
      - name: Fetch the tip that the push replaced, in case it was forced
        if: github.event_name == 'push'
        env:
          BEFORE: ${{ github.event.before }}
        run: git fetch --no-tags origin "$BEFORE" || true
      - name: Fetch a merged request's own commits, and the newest tip of its base
        if: github.event.pull_request.merged
        env:
          NUMBER: ${{ github.event.pull_request.number }}
          BASE: ${{ github.event.pull_request.base.ref }}
        run: git fetch --no-tags origin "refs/pull/$NUMBER/head" "+refs/heads/$BASE:refs/remotes/origin/$BASE"
      - id: python
        name: See whether the runner's own Python will do, since setup-python has no build for Debian
        run: python3 -c 'import sys; sys.exit(sys.version_info < (3, 11))' || echo 'missing=true' >> "$GITHUB_OUTPUT"
      - if: steps.python.outputs.missing
        uses: actions/setup-python@v6
        with:
          python-version: "3.13"
      - name: Install handover
        env:
          HANDOVER_SOURCE: @SOURCE@
        run: |
          python3 -c 'import ensurepip' || { apt-get update -qq && apt-get install -y -qq python3-venv; }
          python3 -m venv "$RUNNER_TEMP/handover"
          "$RUNNER_TEMP/handover/bin/pip" install --quiet "$HANDOVER_SOURCE"
          echo "$RUNNER_TEMP/handover/bin" >> "$GITHUB_PATH"
      - run: handover check --ci
