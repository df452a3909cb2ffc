"""Runs `check --ci` on the events that a service sends."""

import json

ZEROS = "0" * 40


def github(repo, name, **event):
    path = repo.write(".git/event.json", json.dumps(event))
    return {"GITHUB_ACTIONS": "true", "GITHUB_EVENT_NAME": name, "GITHUB_EVENT_PATH": str(path)}


def push_event(service, repo, branch, before):
    if service == "github":
        return github(repo, "push", ref=f"refs/heads/{branch}", before=before, after=repo.head)
    return {"GITLAB_CI": "true", "CI_COMMIT_BRANCH": branch, "CI_COMMIT_BEFORE_SHA": before}


def request_event(service, repo, title="auth: fix", body=None):
    """Checks out the trial merge of `topic` into main, as the service does."""
    stale = repo.git("rev-list", "--max-parents=0", "main")
    repo.switch("--detach", "main")
    repo.git("merge", "--no-ff", "--no-verify", "-m", "Merge", "topic")
    if service == "github":
        head = {"sha": repo.git("rev-parse", "topic")}
        return github(
            repo,
            "pull_request",
            pull_request={"title": title, "body": body, "head": head, "base": {"ref": "main", "sha": stale}},
        )
    return {
        "GITLAB_CI": "true",
        "CI_MERGE_REQUEST_TITLE": f"Draft: {title}",
        "CI_MERGE_REQUEST_DESCRIPTION": body or "",
        "CI_MERGE_REQUEST_DIFF_BASE_SHA": stale,
        "CI_MERGE_REQUEST_TARGET_BRANCH_SHA": repo.git("rev-parse", "main"),
    }


def verdict(repo, env):
    data = repo.json("check", "--ci", env=env)
    return data["commits_checked"], sorted({(f["rule"], f["severity"]) for f in data["findings"]})


BAD = "No shape\n\nWhy.\n\nThread: none"


def hand_over_on_both(repo):
    """Each side is sound, and their merge is not."""
    repo.join_manually()
    repo.git("branch", "topic")
    repo.hand_over(open={"a": "Open."})
    repo.switch("topic")
    repo.hand_over(open={"b": "Open."})
