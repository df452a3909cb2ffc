"""Every command, in every kind of repository."""

import os

import pytest
from harness import Repo

from handover.git import refs


def a_days_work(repo):
    repo.handover("init").ok()
    repo.commit_all().ok()
    repo.work("today", verify=True)
    first = repo.json("new", "--commit")["id"]
    assert "subject-shape" in repo.commit("No shape").refused_by
    repo.write_handover(follows=[first])
    repo.git("add", "--sparse", "handovers")
    result = repo.commit()
    assert result.refused_by == ["dropped-thread"]
    repo.paste(result.hint)
    repo.commit().ok()
    repo.handover("new", "--close", "today=Done.", "--commit").ok()
    for words in (
        ("status",),
        ("show",),
        ("log",),
        ("merge",),
        ("threads",),
        ("thread", "today"),
        ("doctor",),
    ):
        assert "error" not in repo.json(*words)
    assert repo.json("graph")["nodes"]
    assert repo.json("report", "-o", os.path.join(os.environ["HOME"], "report.html"))["threads"]
    assert repo.errors() == repo.errors("--staged") == []
    assert repo.git("status", "--porcelain") == ""
    return repo.states()


@pytest.fixture
def upstream(repo, quick_setup):
    repo.git("config", "uploadpack.allowFilter", "true")
    repo.work("old", file="src/code")
    for number in range(5):
        repo.hand_over(open={"old": f"Day {number}."})
    return repo


@pytest.mark.parametrize("option", ["--object-format=sha256", "--ref-format=reftable", "--quiet"])
@pytest.mark.slow
def test_a_new_repository_under_an_awkward_path(tmp_path, option):
    if Repo(tmp_path).run("git", "init", option, "trial").code:
        pytest.skip("this git is too old for that format")
    repo = Repo.create(tmp_path / "l'été à $HOME", option)
    repo.handover("init").ok()
    assert repo.json("status")["heads"] == []
    assert repo.errors() == []

    assert a_days_work(repo) == {"today": "closed"}

    repo.git("push", str(Repo.create(tmp_path / "bare", "--bare", option).path), "main")


@pytest.mark.slow
@pytest.mark.parametrize("kind", ["worktree", "detached", "submodule", "partial", "sparse", "sparse-index"])
def test_a_copy_of_a_repository(upstream, tmp_path, kind):
    copy = Repo(tmp_path / "copy")
    if kind in ("worktree", "detached"):
        upstream.git("worktree", "add", "-q", *["--detach"] * (kind == "detached"), str(copy.path))
    elif kind == "submodule":
        outer = Repo.create(tmp_path / "outer")
        outer.git("submodule", "add", "-q", str(upstream.path), "inner")
        copy = Repo(outer.path / "inner")
    else:
        upstream.clone("copy", "--filter=blob:none" if kind == "partial" else "--sparse", install=False)
    if kind == "sparse-index":
        copy.git("sparse-checkout", "set", "--sparse-index", "src")

    assert a_days_work(copy) == {"old": "open", "today": "closed"}
    assert copy.errors("HEAD") == []


@pytest.mark.slow
def test_a_partial_clone_fetches_its_handovers_together(upstream):
    copy = upstream.clone("copy", "--filter=blob:none", "--sparse", install=False)
    packs = len(list(copy.path.glob(".git/objects/pack/*.pack")))

    assert copy.states() == {"old": "open"}
    assert len(list(copy.path.glob(".git/objects/pack/*.pack"))) == packs + 1


@pytest.mark.slow
def test_a_shallow_clone_warns_and_cannot_judge_a_range(upstream):
    copy = upstream.clone("copy", "--depth=1")

    assert a_days_work(copy) == {"old": "open", "today": "closed"}
    assert copy.handover("new", "--dry-run").ok().warned_by == ["shallow-history"]
    copy.paste(copy.json("check", "HEAD~..HEAD")["error"]["fix"])
    assert copy.errors("HEAD") == []


@pytest.mark.parametrize("depth", ["2", "3"])
@pytest.mark.slow
def test_a_boundary_at_since_hides_nothing(plain, depth):
    for _ in range(3):
        plain.commit("Old history").ok()
    plain.adopt().work("a")

    assert plain.clone("copy", "--depth", depth).json("check", "HEAD")["commits_checked"] == 2


def test_a_long_reflog_is_read_as_far_back_as_is_needed(plain, monkeypatch):
    monkeypatch.setattr(refs, "_MOVES_AT_FIRST", 1)
    made = {plain.commit(f"Step {number}").ok() and plain.head for number in range(3)}

    assert refs.commits_made_in(str(plain.path), 0) == made
