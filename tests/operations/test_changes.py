import pytest
from harness import slow

pytestmark = pytest.mark.usefixtures("quick_setup")


def changed(repo, *words):
    answer = repo.json("changes", *words)
    return {kind: [one["key"] for one in keys] for kind, keys in answer.items() if kind != "format" and keys}


def test_a_branch_is_compared_with_where_it_left_the_default_one(repo):
    repo.hand_over(open=dict.fromkeys(("kept", "reworded", "ended", "back"), "At first."))
    repo.hand_over(close={"back": "Done."})
    repo.git("branch", "topic")
    repo.hand_over(open={"landed": "Only on main."})
    repo.switch("topic")
    repo.work("kept")
    repo.hand_over(open={"fresh": "New."}, reopen={"back": "Again."})
    repo.handover("update", "reworded", "Now this.").ok()
    repo.handover("close", "ended", "Done.").ok()
    committed = {"opened": ["fresh"], "reopened": ["back"], "advanced": ["kept"]}

    assert (
        changed(repo) == changed(repo, "main..") == committed | {"updated": ["reworded"], "closed": ["ended"]}
    )
    assert changed(repo, "main..topic") == committed
    shown = repo.handover("changes").stdout
    assert "### Updated\n\n- `reworded` (unwritten): `Now this.`" in shown
    assert "- `fresh`: `New.`" in shown


def test_on_the_default_branch_it_gives_the_heads_changes_and_what_came_since(repo):
    repo.work("old")
    repo.hand_over()
    assert changed(repo) == {"opened": ["old"], "advanced": ["old"]}

    repo.hand_over(open={"heads": "In the head."})
    repo.work("later")

    assert changed(repo) == {"opened": ["heads", "later"], "advanced": ["later"]}


def test_a_line_gives_the_threads_items_and_keeps_its_next_step_when_the_text_is_cut(repo):
    repo.hand_over(open={"job": "Begun."})
    repo.handover("update", "job", "--append", "word " * 300, "--next", "Ship it.", "--owner", "kim").ok()

    [line] = (line for line in repo.handover("changes").stdout.splitlines() if line.startswith("- "))

    assert line.startswith("- `job` (unwritten): `Begun. word word")
    assert line.endswith("...` [`owner kim`] Next: `Ship it.`")


def test_a_wait_that_is_met_is_not_shown(repo):
    repo.hand_over(open=dict.fromkeys(("job", "done", "undone"), "Begun."))
    repo.handover("update", "job", "--after", "done", "--after", "undone", "--until", "2020-01-01").ok()
    repo.handover("close", "done", "Done.").ok()

    assert "- `job` (unwritten): `Begun.` [`after undone`]\n" in repo.handover("changes").stdout


def test_since_a_day(repo):
    for key, moment in (("before", "2090-01-04T23:59:59Z"), ("after", "2090-01-05T00:00:00Z")):
        repo.work(key, env={"GIT_COMMITTER_DATE": moment})

    assert changed(repo, "--since", "2090-01-05") == {"opened": ["after"], "advanced": ["after"]}
    assert changed(repo, "--since", "0001-01-01")["opened"] == ["after", "before"]


@pytest.mark.parametrize("words", [["--since", "monday"], *slow((["nowhere..HEAD"],), (["main...HEAD"],))])
def test_a_wrong_range_or_day_cannot_be_judged(repo, words):
    assert words[-1].partition(".")[0] in repo.json("changes", *words)["error"]["message"]
