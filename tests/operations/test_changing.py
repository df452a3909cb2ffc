"""`open`, `update`, `close`, and the unwritten changes that they make."""

import json
import subprocess

import pytest
from harness import message, slow

from handover.document.items import ItemChange, Items, known_in, merged

pytestmark = pytest.mark.usefixtures("quick_setup")


@pytest.fixture
def two(repo):
    repo.hand_over(open={"alpha": "First.", "bravo": "Second."})
    return repo


def do(repo, *words):
    return repo.handover(*words).ok()


def entries(repo):
    return {entry["key"]: entry for entry in repo.json("show")["open"]}


def by_a_teammate(repo, act):
    other = repo.clone("other", install=False)
    act(other)
    repo.git("pull", "-q", "--no-rebase", str(other.path), "main")


def test_many_changes_make_one_handover_and_git_never_sees_them(two, server):
    do(
        two,
        "open",
        "New",
        "Third.",
        "--owner",
        "A. Name",
        "--after",
        "alpha",
        "--priority",
        "HIGH",
        "--waiting",
    )
    do(two, "update", "bravo", "--append", "And more.", "--until", "2099-01-01")
    assert two.json("close", "alpha", "Done.")["unwritten"] == 3

    assert two.git("status", "--short", "--untracked-files=all") == ""
    assert two.states() == {"alpha": "closed", "bravo": "open", "new": "open"}
    assert all(thread["unwritten"] for thread in two.json("threads", "--all")["threads"])
    assert "3 unwritten changes" in do(two, "status").stdout
    assert "3 unwritten changes" in two.run("git", "push").ok().stderr

    two.hand_over()

    new = entries(two)["new"]
    assert new["items"] == ["owner A. Name", "after alpha", "waiting", "priority high"]
    assert (new["owner"], new["after"], new["waiting"], new["priority"]) == (
        "A. Name",
        ["alpha"],
        True,
        "high",
    )
    assert entries(two)["bravo"]["text"] == "Second.\nAnd more."
    assert (two.json("status")["unwritten"], len(two.json("log")["handovers"])) == (0, 2)
    assert not (two.path / ".handover").exists()


def test_changed_entries_come_first_also_in_a_draft(two):
    do(two, "update", "bravo", "Changed.")
    two.hand_over(commit=False)
    assert list(entries(two)) == ["bravo", "alpha"]

    two.hand_over(open={"new": "Third."}, commit=False)

    assert list(entries(two)) == ["bravo", "new", "alpha"]


@pytest.mark.parametrize(
    ("words", "rule", "text"),
    [
        (("open", "alpha", "It's $(x)."), "open-thread", "It's $(x)."),
        *slow(
            (("open", "bravo", "--", "-Back."), "reused-key", "-Back."),
            (("update", "bravo", "Back."), "reused-key", "Back."),
        ),
    ],
)
@pytest.mark.both_kinds
def test_a_refusals_hint_does_what_was_meant(two, words, rule, text):
    do(two, "close", "bravo", "Done.")
    result = two.handover(*words)

    two.paste(result.hint)

    assert (result.refused_by, two.texts()[words[1]]) == ([rule], text)


@pytest.mark.both_kinds
def test_what_does_not_fit_is_refused_and_a_near_miss_warns(two):
    do(two, "update", "alpha", "--after", "bravo")

    assert two.handover("update", "bravo", "--after", "alpha").refused_by == ["after-cycle"]
    assert two.handover("update", "bravo", "--after", "lunch").refused_by == ["unknown-key"]
    assert "did you mean `alpha`" in two.handover("update", "alhpa", "x").stderr
    for flag in ("--until=we know", "--priority=urgent", "--owner=a, b", "--owner=a)"):
        assert two.handover("update", "bravo", flag).code == 2, flag
    assert two.json("status")["unwritten"] == 1
    assert (
        do(two, "open", "alhpa", "x").warned_by
        == do(two, "new", "--open", "bravi=x").warned_by
        == ["similar-key"]
    )


@pytest.mark.both_kinds
def test_a_fold_renames_and_after_follows_it(two):
    do(two, "update", "alpha", "--owner", "kim")
    do(two, "update", "bravo", "--after", "alpha")
    do(two, "close", "alpha", "--into", "renamed")
    two.hand_over()

    assert (entries(two)["renamed"]["text"], entries(two)["renamed"]["owner"]) == ("First.", "kim")
    assert [(held["key"], held["why"]) for held in two.json("next")["held"]] == [("bravo", "after")]
    do(two, "close", "renamed", "--into", "bravo")
    assert [(t["key"], "First." in t["text"]) for t in two.json("next")["ready"]] == [("bravo", True)]


@pytest.mark.parametrize(
    ("mine", "theirs", "said", "text"),
    [
        (("close", "alpha", "Done."), lambda r: r.work("alpha"), "withdrew", "First."),
        (
            ("update", "alpha", "--append", "Mine."),
            lambda r: r.hand_over(close={"alpha": "X."}),
            "reopened",
            "First.\nMine.",
        ),
        *slow(
            (
                ("close", "alpha", "Done."),
                lambda r: r.hand_over(open={"alpha": "Theirs."}),
                "withdrew",
                "Theirs.",
            ),
            (
                ("update", "alpha", "Mine."),
                lambda r: r.hand_over(open={"alpha": "Theirs."}),
                "Theirs.",
                "Mine.",
            ),
        ),
    ],
)
def test_a_change_that_no_longer_fits_is_never_dropped_in_silence(two, mine, theirs, said, text):
    do(two, *mine)
    by_a_teammate(two, theirs)

    assert said in do(two, "status").stdout
    assert said in do(two, "new").stderr
    assert two.texts()["alpha"] == text


def test_a_claim_does_not_overrule_a_later_trailer_but_a_later_update_does(two):
    do(two, "update", "alpha", "--owner", "kim")
    two.commit(message("alpha") + "Closes-Thread: alpha, bravo\n", verify=False).ok()
    do(two, "update", "bravo", "Not quite.")

    two.hand_over()

    assert two.states() == {"alpha": "closed", "bravo": "open"}


@pytest.mark.both_kinds
def test_those_that_the_draft_holds_are_not_repeated(two):
    do(two, "update", "alpha", "--append", "Once.")
    do(two, "new")
    do(two, "new")

    assert two.texts()["alpha"] == "First.\nOnce."


@pytest.mark.both_kinds
def test_runs_at_once_lose_nothing(two):
    runs = [
        subprocess.Popen(["handover", "open", f"k{n}", "x"], cwd=two.path, stdout=subprocess.DEVNULL)
        for n in range(4)
    ]

    assert [run.wait() for run in runs] == [0] * 4
    assert two.json("status")["unwritten"] == 4


def test_items_that_do_not_fit_are_carried_shown_and_hold_nothing(repo):
    repo.write_handover(open={"a": " (after lunch, until we know, size L): Open."})
    repo.commit_all().ok()
    repo.hand_over()

    [thread] = repo.json("next")["ready"]
    assert (thread["after"], thread["items"]) == ([], ["after lunch", "until we know", "size L"])
    for command in ("status", "threads", "next", "boot"):
        assert "after lunch, until we know, size L" in do(repo, command).stdout, command


def test_a_cycle_by_hand_warns_and_the_hint_mends_it(repo):
    repo.write_handover(open={"a": " (after b): x", "b": " (after a): x"})

    repo.paste(do(repo, "check").hint)

    assert [thread["key"] for thread in repo.json("next")["ready"]] == ["a"]


@pytest.mark.both_kinds
def test_changes_as_json_take_the_items(two):
    asked = '{"owner": {"alpha": "kim"}, "after": {"alpha": ["bravo"]}, "waiting": {"bravo": true}}'
    two.handover("new", "--changes", "-", stdin=asked).ok()

    assert [entry["items"] for entry in entries(two).values()] == [["owner kim", "after bravo"], ["waiting"]]
    assert [thread["key"] for thread in two.json("threads", "--owner", "KIM")["threads"]] == ["alpha"]


def test_a_join_merges_item_by_item(two):
    do(two, "update", "alpha", "--waiting")
    two.hand_over()
    two.git("branch", "side")
    do(two, "update", "alpha", "Reworded.", "--priority", "low")
    two.hand_over()
    two.switch("side")
    do(two, "update", "alpha", "--owner", "kim", "--clear", "waiting")
    two.hand_over()
    two.git("merge", "--no-verify", "--no-edit", "main")

    assert two.json("merge")["remarks"] == []
    assert (entries(two)["alpha"]["text"], sorted(entries(two)["alpha"]["items"])) == (
        "Reworded.",
        ["owner kim", "priority low"],
    )


def test_items_that_both_sides_set():
    sides = [("due 2027-02-01", "owner a", "after x"), ("due 2027-01-01", "owner b", "after y")]

    assert merged(("due 2026-01-01",), sides) == (
        ("owner a", "after x", "due 2027-01-01", "owner b", "after y"),
        True,
    )
    assert known_in(("Owner: Kim", "waiting on legal"), bool)[:-1] == Items(owner="Kim")[:-1]


def test_rewording_an_older_handover_warns_and_the_hint_changes_the_thread(two):
    [old] = two.json("status")["heads"]
    two.hand_over()
    two.edit(two.file_of(old), "First.", "Better.")

    result = two.commit_all().ok()
    two.paste(result.hint)

    assert (result.warned_by, two.texts()["alpha"]) == (["outdated-entry"], "Better.")


def test_a_key_that_new_adds_gets_the_reason_too(repo):
    repo.commit("auth: retry\n\nIt blips\nat night.\n\nMore.\n\nThread: a", verify=False).ok()
    repo.hand_over()

    assert repo.texts() == {"a": "auth: retry. It blips at night."}


def test_new_says_that_notes_are_left_uncommitted(notes):
    notes.add_note("port")

    notes.paste(do(notes, "new", "--commit").stderr.partition("To commit them: ")[2])

    assert notes.git("status", "--short") == ""


@pytest.mark.both_kinds
def test_completion_offers_unwritten_keys(two):
    do(two, "open", "also", "x")
    words = {"COMP_WORDS": "handover close al", "COMP_CWORD": "2", "_HANDOVER_COMPLETE": "bash_complete"}

    assert two.handover(env=words).stdout.split() == ["plain,alpha", "plain,also"]


@pytest.mark.both_kinds
def test_a_line_can_be_appended_again_but_is_not_applied_twice(two):
    for line in ("First.", "Passes.", "First."):
        do(two, "update", "alpha", "--append", line)
    do(two, "new")

    assert two.texts()["alpha"] == "First.\nFirst.\nPasses.\nFirst."


@pytest.mark.both_kinds
def test_a_refusals_hint_keeps_the_items(two):
    two.paste(two.handover("open", "alpha", "Mine.", "--owner", "A. Name", "--waiting").hint)

    assert two.json("status")["open"][0]["items"] == ["owner A. Name", "waiting"]


@pytest.mark.both_kinds
def test_a_fold_keeps_what_the_items_said_and_makes_no_cycle(two):
    do(two, "open", "middle", "x", "--after", "alpha")
    do(two, "update", "bravo", "--after", "middle")
    do(two, "update", "alpha", "--due", "2099-01-01")
    refused = two.handover("close", "alpha", "--into", "bravo")

    two.paste(refused.hint)
    do(two, "close", "alpha", "--into", "bravo")

    assert refused.refused_by == ["after-cycle"]
    assert two.texts()["bravo"] == "Second.\nFrom `alpha` (due 2099-01-01): First."


@pytest.mark.parametrize("value", ["none", ("none",), [""], [], None])
def test_none_clears_an_item_that_repeats(value):
    assert ItemChange().then("after", value).applied_to(("after a", "waiting")) == ("waiting",)


@pytest.mark.slow
def test_reopening_what_the_draft_closed_blames_nobody(two):
    do(two, "new", "--close", "bravo=Done.")
    do(two, "open", "--reopen", "bravo", "Back.")

    assert (two.json("new")["remarks"], two.texts()["bravo"]) == ([], "Back.")


@pytest.mark.parametrize("damage", [{"time": "noon"}, *slow({"key": "Not a key"}, {"text": 7})])
def test_a_wrong_value_in_the_file_is_named_as_damage(two, damage):
    do(two, "update", "alpha", "Mine.")
    *earlier, last = two.read(".git/handover/logbook").strip().split("\n")
    [record] = json.loads(last)
    record["change"] |= damage
    two.write(".git/handover/logbook", "\n".join([*earlier, json.dumps([record]), ""]))

    assert "is damaged" in two.handover("next").stderr


@pytest.mark.slow
def test_a_join_says_which_item_won(two):
    two.git("branch", "side")
    for branch, priority in (("main", "low"), ("side", "high")):
        two.switch(branch)
        do(two, "update", "alpha", "--priority", priority)
        two.hand_over()
    two.git("merge", "--no-verify", "--no-edit", "main")

    assert two.json("merge")["remarks"] == ["both sides set an item of `alpha`; it now has: priority high"]
