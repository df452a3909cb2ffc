# Written by `handover init --ci gitlab`. Turn on "Pipelines must succeed", or it only reports.
handover:
  stage: @STAGE@
  needs: []
  interruptible: true
  inherit:
    default: [tags]
  image: python:3.13
  variables:
    GIT_STRATEGY: clone
    GIT_CHECKOUT: "true"
    GIT_DEPTH: "0"
    GIT_SUBMODULE_STRATEGY: none
    HANDOVER_SOURCE: @SOURCE@
    # A branch's pipeline may be the one that lets its merge request in.
    HANDOVER_MERGE_TARGET: $CI_DEFAULT_BRANCH
  rules:
    - if: $CI_PIPELINE_SOURCE == "merge_request_event"
    - if: $CI_COMMIT_BRANCH
  script:
    # After a forced push, the tip that it replaced is not in the clone.
    - git fetch --quiet --no-tags origin "$CI_COMMIT_BEFORE_SHA" 2>/dev/null || true
    # A fork's own copy of the target branch may be behind.
    - |
      if [ "${CI_MERGE_REQUEST_PROJECT_PATH:-$CI_PROJECT_PATH}" != "$CI_PROJECT_PATH" ]; then
        upstream="${CI_REPOSITORY_URL%"$CI_PROJECT_PATH.git"}$CI_MERGE_REQUEST_PROJECT_PATH.git"
        target="$CI_MERGE_REQUEST_TARGET_BRANCH_NAME"
        git fetch --quiet --no-tags "$upstream" "+refs/heads/$target:refs/remotes/origin/$target" || {
          echo "add this fork to the job token allowlist of $CI_MERGE_REQUEST_PROJECT_PATH"
          exit 2
        }
      fi
    - python -m pip install --quiet "$HANDOVER_SOURCE"
    - handover check --ci
