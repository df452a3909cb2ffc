"""The order in which history is read."""

from harness import message

from handover.git.repository import Repository
from handover.snapshot.project import ordinary
from handover.snapshot.reader import Reader


def test_parents_come_first_whatever_the_clocks_said(repo):
    def commit(year, *parents):
        options = [word for parent in parents for word in ("-p", parent)]
        date = {"GIT_COMMITTER_DATE": f"{year}-01-01T00:00:00Z"}
        return repo.git("commit-tree", *options, "-m", message(), "HEAD:", env=date)

    fork = commit(2090, repo.head)
    slow_clock, other = commit(2001, fork), commit(2091, fork)
    merge = commit(2092, other, slow_clock)
    repo.git("reset", "--hard", merge)

    with Reader(ordinary(Repository(str(repo.path)))) as reader:
        order = [one.sha for one in reader.work_tree().commits]

    assert order.index(fork) < min(order.index(slow_clock), order.index(other)) < order.index(merge)
