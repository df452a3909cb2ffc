import datetime
import itertools

import networkx as nx
import pytest
from harness import Repo, message
from model.player import KEYS, Player

import handover.graph

pytestmark = pytest.mark.usefixtures("quick_setup")


def kinds(repo, key, *flags):
    return [event["kind"] for event in repo.json("thread", key, *flags)["events"]]


def days_ago(days):
    return (datetime.datetime.now(datetime.UTC) - datetime.timedelta(days=days, hours=1)).isoformat(
        timespec="seconds"
    )


def test_a_whole_life(repo):
    repo.work("a", "auth: start", file="auth.py")
    first = repo.hand_over()
    repo.hand_over(), repo.hand_over()
    repo.work("a", "auth: go on", file="auth.py")
    middle = repo.hand_over(open={"a": "Reworded."})
    repo.hand_over(close={"a": "Done."})
    repo.hand_over(reopen={"a": "Back."}, commit=False)

    told = repo.json("thread", "A")
    shown = repo.handover("thread", "a").ok().stdout

    assert kinds(repo, "a") == [
        "commit",
        "opened",
        "carried",
        "carried",
        "commit",
        "updated",
        "closed",
        "reopened",
    ]
    assert told["events"][3]["text"] == "auth: start. Because it was needed."
    assert told["files"] == [{"path": "auth.py", "added": 2, "removed": 1}]
    assert shown.count("carried") == 1
    assert "through 2 handovers" in shown
    assert shown.count("Because it was needed.") == 3
    assert kinds(repo, "a", "--between", first, middle) == ["carried", "carried", "commit", "updated"]


def test_a_revert_and_its_revert_are_in_the_story(repo):
    original = repo.work("a")
    repo.work("b")
    repo.git("revert", "--no-edit", original)
    revert = repo.head
    repo.git("revert", "--no-edit", "HEAD")

    assert [event.get("reverts") for event in repo.json("thread", "a")["events"]] == [None, original, revert]
    assert kinds(repo, "b") == ["commit"]


@pytest.mark.slow
def test_a_commit_that_only_hands_over_is_told_once(repo):
    repo.hand_over(open={"a": "Open."}, commit=False)
    repo.commit_all(message("a")).ok()
    repo.hand_over(commit=False)
    repo.write("code", "x")
    repo.commit_all(message("a")).ok()

    assert kinds(repo, "a") == ["opened", "commit", "carried"]


def test_a_dropped_thread_is_not_born_twice(repo):
    repo.write_handover(follows=[repo.hand_over(open={"a": "Open."})])
    repo.commit_all(verify=False)
    repo.hand_over()

    assert kinds(repo, "a") == ["opened", "carried"]


def test_an_unknown_key_suggests_the_nearest(repo):
    repo.work("flaky-ci")

    repo.paste(repo.json("thread", "flakey-ci")["error"]["fix"])


@pytest.mark.parametrize(("option", "unread"), [("--object-format=sha256", 1), ("--ref-format=reftable", 0)])
def test_where_libgit2_cannot_read_it_says_so(tmp_path, option, unread):
    if Repo(tmp_path).run("git", "init", option, "trial").code:
        pytest.skip("this git is too old for that format")
    repo = Repo.create(tmp_path / "repo", option).adopt()
    repo.work("a", "auth: start")

    shown = repo.handover("thread", "a").ok().stdout

    assert "auth: start" in shown
    assert (shown.count("can't be read"), shown.count("1 file changed")) == (unread, 1 - unread)


def test_a_partial_clones_absent_blobs_are_left_out(repo):
    repo.git("config", "uploadpack.allowFilter", "true")
    repo.work("a", file="code"), repo.work("a", file="code")

    assert repo.clone("partial", "--filter=blob:none").json("thread", "a")["commits_unread"] == 2


@pytest.mark.slow
@pytest.mark.parametrize("seed", [101, 102, 103])
def test_a_threads_commits_are_those_that_git_finds_in_ancestry_order(repo, seed):
    Player(repo, seed, care=0.2).play(40)
    for branch in ("left", "right", "main"):
        repo.run("git", "merge", "--no-verify", "--no-edit", "-s", "ours", branch)
    graph = handover.graph.load(repo.path)
    rows = [row.split() for row in repo.git("rev-list", "--parents", "HEAD").splitlines()]
    history = nx.DiGraph((row[0], parent) for row in rows for parent in row[1:])
    compared = 0

    for key in (key for key in KEYS if f"thread:{key}" in graph):
        found = set(
            repo.git("log", "--format=%H", "-E", f"--grep=^ *(Closes-)?Thread: (.*, )?{key}(,|$)").split()
        )
        # A revert is told even if it doesn't name the key.
        events = [e for e in handover.graph.story(graph, key) if "reverts" not in e or e["commit"] in found]
        commits = [event["commit"] for event in events if event["kind"] == "commit"]
        told_as_handovers = {event.get("commit") for event in events if "handover" in event}
        assert found - told_as_handovers <= set(commits) <= found
        assert not any(
            nx.has_path(history, earlier, later) for earlier, later in itertools.combinations(commits, 2)
        )
        compared += len(commits)
    assert compared


def test_the_python_api(repo):
    sha = repo.work("a")
    first, second = repo.hand_over("-m", "One"), repo.hand_over(open={"b": "Open."})

    graph = handover.graph.load(repo.path)

    assert {(start, end, data["relation"]) for start, end, data in graph.edges(data=True)} == {
        (f"commit:{sha}", "thread:a", "advances"),
        (f"handover:{first}", "thread:a", "lists"),
        (f"handover:{second}", "thread:a", "lists"),
        (f"handover:{second}", "thread:b", "lists"),
        (f"handover:{second}", f"handover:{first}", "follows"),
    }
    assert graph.nodes[f"handover:{first}"]["title"] == "One"
    assert handover.graph.story(graph, "a") == repo.json("thread", "a")["events"]
    assert set(handover.graph.load(repo.path, keys=["B"])) == {"thread:b", f"handover:{second}"}
    with pytest.raises(handover.graph.Error):
        handover.graph.load(repo.path.parent)


def test_threads_and_status_put_the_urgent_first(repo):
    entries = {"busy": "Open.", "idle": "Open.", "late": " (due 2020-01-01): Open."}
    repo.write_handover("old", open=entries, closed={"done": "Done."}, date=days_ago(90))
    repo.commit_all().ok()
    repo.work("busy, late", file="src/app.py", env={"GIT_AUTHOR_DATE": days_ago(3)})
    repo.hand_over()

    def keys(*flags, **options):
        return [thread["key"] for thread in repo.json("threads", *flags, **options)["threads"]]

    assert keys() == list(repo.texts()) == ["late", "idle", "busy"]
    assert (keys("--stale"), keys("--overdue"), keys("--closed")) == (["idle"], ["late"], ["done"])
    assert keys("--touching", "src") == keys("--touching", "app.py", cwd="src") == ["late", "busy"]
    assert repo.handover("threads").stdout.splitlines()[1].split() == [
        "late",
        "overdue",
        "90d",
        "3d",
        "1",
        "1",
        "2020-01-01",
        "Open.",
    ]


def test_branches_and_worktrees_hold_keys_that_could_be_abandoned(repo, tmp_path):
    repo.work("here")
    repo.switch("-c", "side")
    repo.work("here, on-a-branch")
    repo.switch("main")
    repo.git("worktree", "add", "-q", "--detach", str(tmp_path / "tree"))
    Repo(tmp_path / "tree").hand_over(open={"in-a-draft": "Open."}, commit=False)

    found = {thread["key"]: thread["places"] for thread in repo.json("threads", "--branches")["threads"]}

    assert found == {"on-a-branch": ["side"], "in-a-draft": [str(tmp_path / "tree")]}


def test_lines_are_those_that_git_counts(repo):
    (
        repo.write("src/deep/kept.py", "one\ntwo\n"),
        repo.write("src/moved.py", "same\n"),
        repo.write("gone", "x\ny\n"),
    )
    repo.commit_all().ok()
    repo.paste("git mv src/moved.py here.py && git rm -q gone")
    (
        repo.write("src/deep/kept.py", "one\n2\n3\n"),
        repo.write("gone/now-a-folder", "z\n"),
        repo.write("empty", ""),
    )
    repo.commit_all(message("a")).ok()

    files = {file["path"]: (file["added"], file["removed"]) for file in repo.json("thread", "a")["files"]}

    rows = [row.split("\t") for row in repo.git("show", "--numstat", "--format=").splitlines()]
    assert files == {path.rpartition(" => ")[2]: (int(added), int(removed)) for added, removed, path in rows}


def test_a_change_of_items_is_told(repo):
    repo.handover("open", "a", "Open.", "--due", "2090-01-15", "--owner", "ops").ok()
    repo.hand_over(), repo.hand_over()
    repo.handover("update", "a", "--due", "2090-02-01").ok()
    repo.hand_over()
    repo.handover("update", "a", "--clear", "owner").ok()

    events = repo.json("thread", "a")["events"]
    lines = [line.strip() for line in repo.handover("thread", "a").ok().stdout.splitlines()]

    assert [line for line in lines if line.startswith("[")] == [
        "[due 2090-01-15, owner ops]",
        "[due 2090-02-01 (was 2090-01-15)]",
        "[no longer owner ops]",
    ]
    assert [(event.get("items_before"), event.get("items"), event.get("author")) for event in events] == [
        (None, ["due 2090-01-15", "owner ops"], "Tester"),
        (None, None, None),
        (["due 2090-01-15", "owner ops"], ["owner ops", "due 2090-02-01"], "Tester"),
        (["owner ops", "due 2090-02-01"], ["due 2090-02-01"], None),
    ]
    assert handover.graph.story(handover.graph.load(repo.path), "a") == events


def test_a_draft_is_told_as_one(repo):
    committed = repo.hand_over(open={"a": "Open."})
    draft = repo.hand_over(open={"a": "Reworded."}, commit=False)

    shown = repo.handover("thread", "a").ok().stdout

    assert f"({committed})" in shown
    assert f"(draft {draft})" in shown
