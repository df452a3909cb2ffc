import pytest
from harness import Repo, message, slow

pytestmark = pytest.mark.usefixtures("quick_setup")


def held(repo, *flags):
    return {thread["key"]: thread["why"] for thread in repo.json("next", *flags)["held"]}


def test_the_order_and_what_is_held(repo):
    items = {
        "low": "priority low",
        "idle": "size L",
        "recent": "size S",
        "later": "due 2099-02-01",
        "soon": "due 2099-01-01",
        "high": "priority high",
        "overdue": "due 2020-01-01, priority low, until 2020-01-01",
        "second": "after idle",
        "asleep": "until 2099-01-01",
        "blocked": "waiting",
        "theirs": "owner kim",
        "done": "size M",
    }
    repo.write_handover(open={key: f" ({text}): x" for key, text in items.items()}, date="2020-01-01")
    repo.commit_all(verify=False).ok()
    repo.commit(message("recent") + "Closes-Thread: done\n", verify=False).ok()

    answer = repo.json("next", "--owner", "sam")

    assert [t["key"] for t in answer["ready"]] == [
        "overdue",
        "high",
        "soon",
        "later",
        "recent",
        "idle",
        "low",
    ]
    assert {t["key"]: (t["why"], t["stale"]) for t in answer["held"]} == {
        "second": ("after", True),
        "asleep": ("until", False),
        "blocked": ("waiting", True),
        "theirs": ("owner", True),
        "done": ("closing", False),
    }
    assert "theirs" not in held(repo, "--owner", "Kim")


@pytest.mark.parametrize(
    "landing",
    [
        "merge --squash side && git commit -n --no-edit",
        *slow("cherry-pick ..side", "merge --no-verify --no-edit side"),
    ],
)
def test_another_worktrees_work_is_held_until_it_lands(repo, tmp_path, landing):
    repo.hand_over(open={"a": "x", "b": "x", "c": "x"})
    repo.git("worktree", "add", "-q", "-b", "side", str(tmp_path / "side"))
    side = Repo(tmp_path / "side")
    side.work("a", file="one")
    side.work("a", file="two")
    side.handover("update", "b", "--owner", "kim").ok()
    repo.work("none")
    assert (held(repo), held(side)) == ({"a": "elsewhere", "b": "elsewhere"}, {})

    repo.paste(f"git {landing}")
    repo.work("none", file="one")

    assert held(repo) == {"b": "elsewhere"}
    side.work("c")
    assert held(repo) == {"b": "elsewhere", "c": "elsewhere"}


def test_a_reason_is_said_once(repo):
    repo.write_handover(open={"a": " (owner kim, after b, after c): x", "b": " (owner kim): x", "c": "x"})

    shown = repo.handover("next", "--owner", "sam").ok().stdout

    assert "[after b, after c, owner kim] x" in shown
    assert "[owner kim] x" in shown


@pytest.fixture
def overdue(repo):
    entries = {
        "release": " (due 2020-01-01, after docs, after tests, after web.old, until 2020-01-01): Late.",
        "docs": "Written.",
        "tests": "Pass.",
        "web.old": "Renamed.",
        "web.api": " (priority low): Blocks it from afar.",
        "shelved": " (priority high): Not for now.",
    }
    repo.write_handover(open=entries)
    repo.commit_all(verify=False).ok()
    for words in (
        "close docs Done.",
        "close tests Done.",
        "close web.old --into web.ui",
        "update web.ui --after web.api",
    ):
        repo.handover(*words.split()).ok()
    return repo


def test_an_overdue_release_shows_only_its_open_blocker_and_that_comes_first(overdue):
    for command in ("boot", "next"):
        shown = overdue.handover(command).stdout
        assert shown.index("blocks release and web.ui") < shown.index("Not for now.")
        assert all(part in shown for part in ("after web.ui", "2/3 done"))
        assert not any(part in shown for part in ("after docs", "after tests", "until 2020"))


def test_every_view_leaves_out_a_wait_that_is_met(overdue):
    for words in (["status"], ["threads"], ["update", "release", "--append", "x"], ["graph", "release"]):
        assert "after docs" not in overdue.handover(*words).stdout, words
    thread = overdue.json("thread", "release")
    assert (thread["after"], thread["blocked_by"]) == (["docs", "tests", "web.old"], ["web.ui"])
    picture = overdue.json("graph")
    keys = {box["id"]: box["lines"][0] for box in picture["nodes"] if box["kind"] == "thread"}
    waits = {(keys[one], keys[other]) for one, other in picture["edges"] if one in keys}
    assert waits == {("web.ui", "release"), ("web.api", "web.ui")}


def test_for_match_and_limit(overdue):
    def keys(*flags):
        answer = overdue.json("next", *flags)
        return [thread["key"] for thread in answer["ready"] + answer["held"]]

    assert keys("--for", "release") == keys("--match", "WEB.*") == ["web.api", "web.ui"]
    assert overdue.json("next", "--for", "release")["progress"] == {"done": 2, "total": 4}
    assert overdue.handover("next", "--for", "release").stdout.startswith("2/4 done")
    assert (keys("--limit", "1")[0], len(keys("--limit", "1"))) == ("web.api", 2)
    assert [row["key"] for row in overdue.json("threads", "--all", "--match", "*.old")["threads"]] == [
        "web.old"
    ]
    assert "did you mean `release`" in overdue.handover("next", "--for", "relase").stderr
