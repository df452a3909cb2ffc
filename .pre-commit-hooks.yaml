# `always_run`, because a filter on files would skip a commit that only deletes.
- id: handover-message
  name: handover message
  entry: handover-hook commit-msg
  language: python
  stages: [commit-msg]
  always_run: true
  minimum_pre_commit_version: 3.2.0
- id: handover-chain
  name: handover chain
  entry: handover-hook pre-commit
  language: python
  stages: [pre-commit]
  always_run: true
  pass_filenames: false
  minimum_pre_commit_version: 3.2.0
- id: handover-push
  name: handover push
  entry: handover-hook pre-push
  language: python
  stages: [pre-push]
  always_run: true
  pass_filenames: false
  minimum_pre_commit_version: 3.2.0
