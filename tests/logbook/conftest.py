import pytest
from harness import Repo


@pytest.fixture
def job(repo):
    """With one open thread."""
    repo.hand_over(open={"job": "Not begun."})
    return repo


@pytest.fixture
def tree(job):
    """A second worktree, on the branch `agent`."""
    job.git("worktree", "add", "-q", "-b", "agent", "../agent")
    return Repo(job.path.with_name("agent"))


@pytest.fixture
def throw_away(job, tree):
    def remove():
        job.git("worktree", "remove", "--force", str(tree.path))
        job.git("branch", "-D", "agent")

    return remove
