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
