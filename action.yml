name: handover
description: Refuse changes that lose a thread of work. Check out with fetch-depth 0 first.
runs:
  using: composite
  steps:
    - id: own
      name: See whether the runner's own Python will do, since setup-python has no build for Debian
      shell: bash
      run: python3 -c 'import sys, pip; sys.exit(sys.version_info < (3, 11))' || echo 'missing=true' >> "$GITHUB_OUTPUT"
    - id: python
      if: steps.own.outputs.missing
      uses: actions/setup-python@v6
      with:
        python-version: "3.13"
        update-environment: false
    - name: Fetch the tip that a forced push replaced
      if: github.event.forced
      shell: bash
      env:
        BEFORE: ${{ github.event.before }}
      run: git fetch --no-tags origin "$BEFORE" || true
    - name: Fetch a merged request's own commits, and the newest tip of its base
      if: github.event.pull_request.merged
      shell: bash
      env:
        NUMBER: ${{ github.event.pull_request.number }}
        BASE: ${{ github.event.pull_request.base.ref }}
      run: git fetch --no-tags origin "refs/pull/$NUMBER/head" "+refs/heads/$BASE:refs/remotes/origin/$BASE"
    - name: handover check --ci
      shell: bash
      env:
        PYTHON: ${{ steps.python.outputs.python-path || 'python3' }}
      run: |
        # A self-hosted runner needs this to start setup-python's build, and the step above exports nothing.
        [ "$PYTHON" = python3 ] || export LD_LIBRARY_PATH="${PYTHON%/bin/*}/lib${LD_LIBRARY_PATH:+:$LD_LIBRARY_PATH}"
        "$PYTHON" -m pip install --quiet --target "$RUNNER_TEMP/handover" "$GITHUB_ACTION_PATH"
        PYTHONPATH="$RUNNER_TEMP/handover" "$PYTHON" -P -m handover check --ci
