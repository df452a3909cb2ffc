# The quick tests on each system. `.ci/run` holds the rest, which need Debian.
name: systems
on:
  push:
    branches: [main]
  pull_request:
permissions:
  contents: read
jobs:
  test:
    strategy:
      fail-fast: false
      matrix:
        system: [ubuntu-latest, macos-latest, windows-latest]
        python: ["3.11", "3.13"]
    runs-on: ${{ matrix.system }}
    timeout-minutes: 30
    defaults:
      run:
        shell: bash
    steps:
      - uses: actions/checkout@v5
        with:
          # Some tests install the release from history.
          fetch-depth: 0
      - uses: actions/setup-python@v6
        with:
          python-version: ${{ matrix.python }}
      - run: python -m pip install --quiet --editable '.[dev]'
      - name: The demo, with real git and real hooks
        run: sh docs/demo.sh
      - name: The quick tests
        env:
          # Many of the others set the scene with links, signals or a POSIX shell.
          SELECTION: ${{ runner.os == 'Windows' && '--without-git' || '' }}
        run: python -m pytest -n auto -m 'not slow and not real_agents and not real_forge' ${SELECTION:+"$SELECTION"}
