"""What the default branch holds already. No mend may rewrite that, and `pull_requests` excuses much of it."""

from handover.base.config import Config
from handover.base.findings import WARNING, Finding
from handover.git import refs, walk
from handover.git.repository import Repository

# A new handover mends these, and until then no key is unknown.
HEALED_BY_A_HANDOVER = ("two-heads", "dropped-thread", "unlisted-thread", "erased-thread", "reused-key")


def landed_tips(repository: Repository, config: Config) -> list[str]:
    """The default branch on each remote. A server's own counts, as does that of a team with no remote."""
    name = refs.default_branch(repository, config.default_branch)
    branches = [branch for branch in refs.branches(repository, like=name)() if branch.name == name]
    is_local = not repository.has_work_tree or (config.pull_requests and not refs.has_remote(repository))
    return [branch.tip for branch in branches if (branch.name == branch.shown) == is_local]


def leave_what_has_landed(repository: Repository, config: Config, findings: list[Finding], tip: str) -> None:
    """The findings are about the messages of `tip` and its ancestors."""
    if findings and (tips := landed_tips(repository, config)):
        unlanded = set(walk.ids(repository, [tip, *(f"^{sha}" for sha in tips)]))
        for finding in (finding for finding in findings if finding.commit not in unlanded):
            leave(finding, "it has landed", excused=config.pull_requests)


def leave(finding: Finding, why: str, *, excused: bool) -> None:
    """For a fault in a message that only a forced push could mend."""
    advice = finding.labelled_mends[0][1] if finding.labelled_mends else "squash it before it is pushed"
    finding.mend, finding.labelled_mends = f"{why}, so leave it. Next time, {advice}", ()
    finding.severity = WARNING if excused else finding.severity
