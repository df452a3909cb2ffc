"""A forge's buttons and its job, played in the repository itself."""

import json

from harness import NO_HOOKS


def event(repo, name, **fields):
    path = repo.write(".git/event.json", json.dumps(fields))
    return {"GITHUB_ACTIONS": "true", "GITHUB_EVENT_NAME": name, "GITHUB_EVENT_PATH": str(path)}


def verdict(repo, env):
    return sorted({(f["rule"], f["severity"]) for f in repo.json("check", "--ci", env=env)["findings"]})


def commit(repo, subject, *lines, **options):
    repo.write(f"{subject}.txt", f"{subject}\n")
    repo.commit_all("\n\n".join([subject, *lines]), verify=False, **options).ok()
    return repo.head


class Request:
    """Of the branch that is checked out, into main."""

    def __init__(self, repo, description="", title="Do it"):
        self.repo, self.title, self.description = repo, title, description
        self.head, self.base = repo.git("rev-parse", "HEAD", "main").split()

    def event(self, **more):
        sides = {"head": {"sha": self.head}, "base": {"ref": "main", "sha": self.base}}
        request = {"number": 7, "title": self.title, "body": self.description} | sides | more
        return event(self.repo, "pull_request", pull_request=request)

    def land(self, button, body=""):
        """Returns the event of the push."""
        repo = self.repo
        repo.switch("main")
        before = repo.head
        if button == "merge":
            subject = "Merge pull request #7 from team/topic"
            repo.git("merge", "--no-ff", "-m", f"{subject}\n\n{body}", self.head, env=NO_HOOKS)
        elif button == "rebase":
            repo.git(
                "cherry-pick", "--allow-empty", f"main..{self.head}", env={"GIT_COMMITTER_NAME": "Forge"}
            )
        else:
            repo.git("merge", "--squash", self.head)
            repo.commit(f"{self.title} (#7)\n\n{body}", verify=False).ok()
        return event(repo, "push", ref="refs/heads/main", before=before, after=repo.head)

    def after_merging(self):
        return self.repo.json("check", "--ci", env=self.event(merged=True))["findings"]
