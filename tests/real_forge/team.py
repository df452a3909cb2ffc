"""A project on the forge, with main protected and the check required."""

import html
import json
import os
import re

import pytest
from harness import Repo

from real_forge.runner import Run, Runner
from real_forge.server import Refusal, eventually

CHECK = "handover / handover (pull_request)"
# Those with `web` are pressed on the request's page, with the words that it offers.
BUTTONS = ["merge", "rebase", "squash", "web merge", "web squash", "rebase-merge", "fast-forward-only"]


class Team:
    def __init__(self, lead, folder, image, flags=("--pull-requests", "--style=threads"), runner=Runner):
        self.lead, self.folder, self._seen, self._authors = lead, folder, 0, {}
        made = lead.api(
            "POST", "/user/repos", name=os.urandom(4).hex(), auto_init=True, default_branch="main"
        )
        self.name, self._id, self.api = made["full_name"], made["id"], f"/repos/{made['full_name']}"
        self._runner = runner(folder / "runs", lead.remote(self.name))
        self.clone = self.cloned(lead, self.name)
        said = self.clone.handover("init", *flags, "--ci=gitea", "--source", image.wheel).ok().stdout
        assert CHECK in said
        self.clone.paste(said.splitlines()[-1])
        self.clone.git("push", "-q")
        self._run_next("push").ok()
        rule = {"enable_push": False, "enable_status_check": True, "status_check_contexts": [CHECK]}
        lead.api("POST", f"{self.api}/branch_protections", rule_name="main", **rule)

    def cloned(self, user, project):
        Repo(self.folder).git("clone", "-q", user.remote(project), user.name)
        return Repo(self.folder / user.name)

    def start(self, branch):
        self.clone.git("fetch", "-q")
        self.clone.switch("--no-track", "-c", branch, "origin/main")
        return self.clone

    def pull(self):
        self.clone.switch("main")
        self.clone.git("pull", "-q", "--ff-only", "--prune")
        return self.clone

    def _next(self, name, action=None):
        def queued():
            runs = map(Run._make, self.lead.server.queued_runs(self._id))
            fresh = (run for run in runs if run.number > self._seen and run.name == name)
            return next((run for run in fresh if action in (None, run.event.get("action"))), None)

        return eventually(queued, f"a run for {name} {action}")

    def _run_next(self, name, action=None):
        run = self._next(name, action)
        self._seen, result = run.number, self._runner.run(run)
        if name == "pull_request":
            state = "failure" if result.code else "success"
            self.lead.api("POST", f"{self.api}/statuses/{run.commit}", context=CHECK, state=state)
        return result

    def propose(self, title, description="", *, head=None, by=None, base="main", clone=None):
        """Pushes the branch that is checked out. Returns the request's number, and its check."""
        if head is None:
            clone = clone or self.clone
            head = clone.git("branch", "--show-current")
            clone.git("push", "-q", "origin", head)
        words = {"head": head, "base": base, "title": title, "body": description}
        made = eventually(lambda: (by or self.lead).api("POST", f"{self.api}/pulls", **words), "the request")
        self._authors[made["number"]] = by or self.lead
        return made["number"], self._run_next("pull_request", "opened")

    def check_again(self, action="synchronized"):
        return self._run_next("pull_request", action)

    def describe(self, number, description, *, by):
        by.api("PATCH", f"{self.api}/pulls/{number}", body=description)
        return self.check_again("edited")

    def assert_it_cannot_land(self, number):
        eventually(lambda: self.lead.api("GET", f"{self.api}/pulls/{number}")["mergeable"], "its trial merge")
        with pytest.raises(Refusal, match="status checks"):
            self.lead.api("POST", f"{self.api}/pulls/{number}/merge", Do="merge")

    def land(self, number, button):
        """Main must stay green. Returns a function that runs the job for the merged request, at any time."""
        if button == "fast-forward-only" and self._is_behind(number):
            self._authors[number].api("POST", f"{self.api}/pulls/{number}/update?style=merge")
            self.check_again().ok()
        eventually(lambda: self._press(number, button), f"{button} of #{number}")
        closed = last = self._next("pull_request", "closed")
        if closed.event["pull_request"]["base"]["ref"] == "main":
            last = self._next("push")
            self._runner.run(last).ok()
        self._seen = max(last.number, closed.number)
        return lambda: self._runner.run(closed)

    def _is_behind(self, number):
        request = self.lead.api("GET", f"{self.api}/pulls/{number}")
        return request["merge_base"] != self.lead.api("GET", f"{self.api}/branches/main")["commit"]["id"]

    def _press(self, number, button):
        page, request = f"/{self.name}/pulls/{number}", f"{self.api}/pulls/{number}"
        if not button.startswith("web "):
            return self.lead.api("POST", f"{request}/merge", Do=button, delete_branch_after_merge=True)
        style, text = button.removeprefix("web "), self.lead.page(page)
        offered = dict(re.findall(r'const (default\w+) = (".*");', text))
        if kind := "defaultSquashMerge" if style == "squash" else "defaultMerge" if offered else "":
            title, message = (json.loads(offered.get(kind + part, '""')) for part in ("Title", "Message"))
            if style == "squash":
                start = re.search(r"'mergeMessageFieldText': (\".*\") \+ defaultSquashMergeMessage", text)
                message = json.loads(start[1]) + message if start else message
            self.lead.page(f"{page}/merge", do=style, merge_title_field=title, merge_message_field=message)
        return self.lead.api("GET", request)["merged"]

    def revert(self, sha, branch="undo"):
        """Presses Revert on a commit's page. Returns the new branch, and the subject."""
        page = f"/{self.name}/_cherrypick/{sha}/main"
        form = self.lead.page(f"{page}?ref=main&refType=branch&cherry-pick-type=revert")
        summary = html.unescape(re.search(r'name="commit_summary".*? value="(.*?)"', form)[1])
        message = html.unescape(re.search(r'(?s)name="commit_message".*?>(.*?)</textarea>', form)[1])
        last = re.search(r'name="last_commit" value="(\w+)"', form)[1]
        words = {"commit_summary": summary, "commit_message": message, "last_commit": last}
        self.lead.page(
            page, revert="true", commit_choice="commit-to-new-branch", new_branch_name=branch, **words
        )
        return branch, summary
