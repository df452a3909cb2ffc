"""What the default branch holds already, which no mend may rewrite."""

from functools import cache

from handover.base.config import Config
from handover.base.findings import Finding
from handover.chain.commit import Commit
from handover.chain.pull_requests import PullRequests
from handover.gate import severity
from handover.gate.severity import Fact
from handover.git import refs, walk
from handover.snapshot.reader import Reader

# The rules about a line that was meant to name a thread, which a new commit can still do.
_ABOUT_KEYS = ("bad-key", "similar-trailer")


def landed_tips(reader: Reader, config: Config) -> list[str]:
    """The default branch on each remote. A server's own counts, as does that of a team with no remote."""
    repository, default = reader.repository, reader.default_branch_in(config)
    is_local = not repository.has_work_tree or (config.pull_requests and not refs.has_remote(repository))
    return [branch.tip for branch in (filter(None, [default.local]) if is_local else default.remote)]


def landed_among(reader: Reader, config: Config, findings: list[Finding], tip: str) -> set[str | None]:
    """Of the commits that the findings are about, which are `tip` and its ancestors."""
    tips = landed_tips(reader, config) if findings else []
    unlanded = walk.ids(reader.repository, [tip, *(f"^{sha}" for sha in tips)]) if tips else []
    return {finding.commit for finding in findings}.difference(unlanded) if tips else set()


def set_severities(
    findings: list[Finding],
    commits: list[Commit],
    config: Config,
    landed: set[str | None],
    *,
    is_landing: bool = False,
    is_pushed: bool = False,
) -> None:
    """The findings are about the messages of `commits`, which come parents first.

    `is_pushed` says that the server has them, and `is_landing` that the default branch is about to.
    """

    @cache
    def through_requests() -> set[str]:
        requests = PullRequests(None)
        requests.add(commits, lambda _: -1)
        return {commit.sha for row, commit in enumerate(commits) if requests.number_of(row) is not None}

    facts: dict[Fact, severity.Holds] = {
        Fact.ON_THE_SERVER: lambda one: is_pushed or one.commit in landed,
        Fact.LANDED_THROUGH_A_REQUEST: lambda one: (
            (is_landing or one.commit in landed) and one.commit in through_requests()
        ),
    }
    for finding in severity.decide(findings, config, facts):
        if finding.commit in landed:
            _leave(finding, "it has landed")
        elif is_pushed and (config.pull_requests or (is_landing and finding.commit in through_requests())):
            _leave(finding, "it blocks nothing")
            finding.is_moot = finding.rule not in _ABOUT_KEYS


def _leave(finding: Finding, why: str) -> None:
    advice = finding.labelled_mends[0][1] if finding.labelled_mends else "squash it before it is pushed"
    finding.mend, finding.labelled_mends = f"{why}, so leave it. Next time, {advice}", ()
    finding.is_moot = True
