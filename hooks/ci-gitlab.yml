# Written by `handover init --ci gitlab`. Turn on "Pipelines must succeed", or it only reports.
handover:
  image: python:3.13
  variables:
    GIT_DEPTH: "0"
    HANDOVER_SOURCE: @SOURCE@
  rules:
    - if: $CI_PIPELINE_SOURCE == "merge_request_event"
    - if: $CI_COMMIT_BRANCH == $CI_DEFAULT_BRANCH
  script:
    # After a forced push, the tip that it replaced is not in the clone.
    - git fetch --quiet --no-tags origin "$CI_COMMIT_BEFORE_SHA" 2>/dev/null || true
    - python -m pip install --quiet "$HANDOVER_SOURCE"
    - handover check --ci
