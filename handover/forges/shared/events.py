"""What a CI job can be about, whichever forge started it. Commits are full ids."""

from typing import NamedTuple, Protocol

from handover.message.rules import OWN_LANE


class Wording(NamedTuple):
    """A pull request's own words."""

    title: str
    description: str
    is_description_cut: bool = False
    # Whether the forge squashes a single commit with that commit's message, in place of the title.
    keeps_a_lone_message: bool = False


# For a job that is not told the request's words. The title is one that every configuration passes.
UNSEEN = Wording(f"{OWN_LANE}: squash", "")


class Push(NamedTuple):
    branch: str
    tip: str
    # As the forge gives them, so they may be empty, and the first may be all zeros or missing here.
    before: str
    default_branch: str | None
    # False for a scheduled or manual run.
    is_pushed: bool
    # The branch that it is on its way to, if this run may be the one that lets it in.
    target: str = ""


class PullRequest(NamedTuple):
    target: str
    base: str
    tip: str
    # None in a merge queue, which has done its merging and squashing.
    wording: Wording | None


class Merged(NamedTuple):
    target: str
    number: int
    head: str
    # A commit of the target from before the merge, if the forge names one.
    base: str | None
    wording: Wording


CiEvent = Push | PullRequest | Merged


class Clone(Protocol):
    """The job's checkout. The first two raise, and say `what` is missing, unless they find a commit."""

    def commit(self, what: str, *names: str | None) -> str: ...

    def branch(self, what: str, name: str) -> str: ...

    def find(self, name: str) -> str | None: ...

    def parents(self, sha: str) -> list[str]: ...

    def is_ancestor(self, earlier: str, later: str) -> bool: ...
