"""Repositories whose default branch, remote or folder is not the usual one."""

import pytest
from harness import Repo, slow
from model.views import assert_the_cache_changes_nothing, cache_short_histories

pytestmark = pytest.mark.usefixtures("quick_setup")


def test_with_a_remote_named_upstream_changes_has_only_the_branchs_work(repo):
    clone = repo.clone("clone", "--origin", "upstream")
    repo.work("theirs")
    clone.git("fetch", "-q")
    clone.switch("-c", "topic", "--no-track", "upstream/main")
    clone.work("mine")

    said = clone.handover("changes").ok().stdout

    assert ("`mine`" in said, "theirs" in said) == (True, False)
    assert "1 commit ahead of upstream/main" in clone.handover("boot").stdout


def test_after_a_rename_the_default_branch_is_still_guarded_and_init_mends_the_name(repo, server):
    repo.paste(repo.handover("init", "--ci", "gitea", "--source", "./tool").ok().stdout.splitlines()[-1])
    repo.hand_over(open={"a": "Open."})
    repo.git("branch", "-m", "main", "trunk")
    repo.git("push", "-q", "-u", "origin", "trunk")
    server.git("symbolic-ref", "HEAD", "refs/heads/trunk")
    repo.git("remote", "set-head", "origin", "--auto")

    assert repo.run("git", "push", "--force", "origin", "HEAD~:trunk").refused_by == ["rewritten-chain"]

    doctor = repo.handover("doctor")
    assert (doctor.code, "the branch is called `trunk`" in doctor.stdout) == (1, True)
    repo.paste(repo.handover("init").ok().stdout.splitlines()[-1])
    assert 'branches: ["trunk"]' in repo.git("show", "HEAD:.gitea/workflows/handover.yml")
    repo.handover("doctor").ok()


def test_init_in_a_worktree_of_a_bare_clone_finds_the_default_branch(tmp_path):
    origin = Repo.create(tmp_path / "origin", "-b", "develop")
    origin.commit().ok()
    origin.git("clone", "-q", "--bare", ".", "../bare.git")
    Repo(tmp_path / "bare.git").git("worktree", "add", "-q", "-b", "topic", "../tree")
    tree = Repo(tmp_path / "tree")

    tree.handover("init").ok()

    assert "default_branch: develop\n" in tree.read(".handover.yaml")


@pytest.mark.parametrize("cwd", ["shop", *slow("")])
def test_init_takes_over_a_project_that_was_rewritten_into_a_folder(repo, cwd):
    repo.note("init")
    repo.add_note("fact")
    repo.commit_all().ok()
    repo.work("basket")
    repo.hand_over(open={"refunds": "Missing."}, close={"basket": "Shipped."})
    repo.work("later")
    script = "tree=$(git write-tree); git read-tree --empty; git read-tree --prefix=shop/ $tree"
    repo.git("filter-branch", "--index-filter", script, "HEAD", env={"FILTER_BRANCH_SQUELCH_WARNING": "1"})

    said = repo.paste(repo.handover("next", cwd=cwd).hint, cwd=cwd).stdout
    repo.paste(said.splitlines()[-1], cwd=cwd)

    assert (repo.states(), repo.slugs()) == (
        {"refunds": "open", "basket": "closed", "later": "pending"},
        ["fact"],
    )
    assert repo.errors("HEAD~..HEAD") == []


@pytest.mark.parametrize(("how", "has_since"), [((), True), *slow(((), False), (["--squash"], False))])
def test_a_subtrees_threads_are_not_the_projects(repo, server, tmp_path, monkeypatch, how, has_since):
    cache_short_histories(monkeypatch, 3 if has_since else 1)
    library = Repo.create(tmp_path / "library")
    library.commit("Another root", env={"GIT_COMMITTER_DATE": "2020-01-01T00:00Z"}).ok()
    library.adopt().work("parser")
    library.hand_over(close={"parser": "Shipped."})
    repo.configure("default_branch: main\n" + f"since: {repo.head}\n" * has_since)
    repo.hand_over(open={"own": "Open."})

    for verb in ("add", "pull"):
        repo.git("subtree", verb, "--prefix=vendor", *how, str(library.path), "main", env={"GIT_EDITOR": ":"})
        for _ in range(3):
            [listed] = assert_the_cache_changes_nothing(repo, ("threads", "--all"))
            assert [thread["key"] for thread in listed["threads"]] == ["own"]
            repo.work("none")
        repo.git("push", "-q")
        library.work("lexer")
        library.hand_over()
