"""A pull request against main, and the commits that a forge's buttons make of it."""

import json
import os
import re
from unittest.mock import patch

from model.views import faults_in, in_process
from pygit2.enums import SortMode


class PullRequest:
    """It writes objects and moves no branch. A commit that the forge would refuse to make is None."""

    def __init__(self, objects, branch, number, signature):
        self.objects, self.number, self.signature = objects, number, signature
        self.base, self.head = objects.branches["main"].target, objects.branches[branch].target
        walk = objects.walk(self.head, SortMode.TOPOLOGICAL | SortMode.REVERSE)
        walk.hide(self.base)
        self.with_merges = list(walk)
        self.commits = [commit for commit in self.with_merges if len(commit.parent_ids) == 1]
        self.title = f"work: request {number}"
        lines = (re.findall(r"(?m)^ *((?:Closes-)?Thread: .*)", commit.message) for commit in self.commits)
        self.trailers = sorted(set().union(*lines) - {"Thread: none"})
        self.description = ""
        self.tree = self._written(objects.merge_commits(self.base, self.head)) if self.commits else None

    def describe(self, trailers):
        # A browser sends CRLF.
        self.description = "\r\n".join(["It was needed.", "", *(trailers or ["Thread: none"])])

    def _written(self, index):
        return None if index.conflicts else index.write_tree(self.objects)

    def _commit(self, text, *parents):
        made = (self.signature, self.signature, text, self.tree, list(parents))
        return str(self.objects.create_commit(None, *made))

    def trial_merge(self):
        return self._commit(f"Merge {self.head} into {self.base}\n", self.base, self.head)

    def merge_commit(self):
        text = f"Merge pull request #{self.number} from team/topic\n\n{self.title}\n"
        return self._commit(text, self.base, self.head)

    def squash_commits(self):
        body = "\n".join(f"* {commit.message}" for commit in self.commits)
        if len(self.commits) == 1:
            body = body.partition("\n\n")[2]
        return self._commit(f"{self.title} (#{self.number})\n\n{body}", self.base)

    def squash_description(self):
        body = self.description.replace("\r", "")
        return self._commit(f"{self.title} (#{self.number})\n\n{body}\n", self.base)

    def squash_title(self):
        return self._commit(f"{self.title} (#{self.number})\n", self.base)

    def rebase(self):
        """GitHub rewrites every commit, drops empty ones, and refuses a result that a merge wouldn't give."""
        tip = self.objects[self.base]
        for commit in self.commits:
            tree = self._written(self.objects.merge_trees(commit.parents[0].tree, tip.tree, commit.tree))
            if tree is None:
                return None
            if tree != tip.tree_id:
                made = (commit.author, self.signature, commit.message, tree, [tip.id])
                tip = self.objects[self.objects.create_commit(None, *made)]
        return str(tip.id) if tip.tree_id == self.tree else None

    def _event(self, **more):
        sides = {"head": {"sha": str(self.head)}, "base": {"ref": "main", "sha": str(self.base)}}
        request = {"number": self.number, "title": self.title, "body": self.description, **sides}
        return {"pull_request": request | more}

    def errors(self, repo):
        """What CI says, with the trial merge checked out."""
        return _errors_in_ci(repo, "pull_request", self._event())

    def lost_lines(self, repo):
        return _errors_in_ci(repo, "pull_request", self._event(merged=True))

    def errors_on_main(self, repo, landed):
        push = {"ref": "refs/heads/main", "before": str(self.base), "after": landed}
        return _errors_in_ci(repo, "push", push | {"repository": {"default_branch": "main"}})


def _errors_in_ci(repo, name, event):
    path = repo.write(".git/event.json", json.dumps(event))
    with patch.dict(os.environ, GITHUB_ACTIONS="true", GITHUB_EVENT_NAME=name, GITHUB_EVENT_PATH=str(path)):
        return faults_in(in_process(repo, "check", "--ci"))
