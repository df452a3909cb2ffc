"""Slips that warn, and input that must not hang or crash a command."""

import json

import pytest
from harness import message

from handover.base.config import Config
from handover.chain.waits import cycles
from handover.document.entry import Entry
from handover.message.rules import judge_text

pytestmark = pytest.mark.usefixtures("quick_setup")


@pytest.mark.parametrize(
    ("line", "meant"),
    [
        ("Closes-Threads: a, b", "Closes-Thread: a, b"),
        ("Close-Thread: a", "Closes-Thread: a"),
        ("closes thread: a", "Closes-Thread: a"),
        ("Closed_Thread: a", "Closes-Thread: a"),
        ("Threads: a", "Thread: a"),
        ("Thread : a", "Thread: a"),
        ("Thraed: a", "Thread: a"),
        ("Threads: they are all done now.", None),
        ("Threat: phishing", None),
        ("Closes: #12", None),
    ],
)
@pytest.mark.parametrize(
    "template", ["work: x\n\nWhy so.\n\nThread: c\n{}\n", "work: x\n\nWhy so.\n{}\n\nThread: c\n"]
)
def test_a_line_that_is_nearly_a_trailer_warns(template, line, meant):
    findings = judge_text(template.format(line), Config({}), shaped=True)

    expected = [("similar-trailer", "warning", f"write `{meant}`")] if meant else []
    assert [(finding.rule, finding.severity, finding.mend) for finding in findings] == expected


def test_the_threads_style_keeps_the_warnings_about_keys(plain):
    plain.handover("init", "--style", "threads").ok()
    plain.hand_over(open={"coupons": "Open.", "old": "Open."})
    plain.hand_over(close={"old": "Done."})
    plain.handover("status").ok()

    result = plain.commit("Any subject\n\nCloses-Thread: coupon\nThread: old\nClose-Thread: coupons").ok()

    assert result.warned_by == ["closed-thread", "similar-key", "similar-trailer"]


@pytest.mark.parametrize(
    ("name", "warnings"), [("Main", ["similar-branch"]), ("main", []), ("trunk", ["similar-branch"])]
)
def test_a_default_branch_that_is_not_there_warns(repo, name, warnings):
    repo.configure(f"default_branch: {name}\n")
    repo.switch("-c", "topic")

    assert repo.handover("check").ok().warned_by == warnings


@pytest.mark.both_kinds
def test_an_owner_matches_with_or_without_the_at_sign(repo):
    for key, owner in (("one", "@Kim"), ("two", "kim"), ("three", "lee")):
        repo.handover("open", key, "Open.", "--owner", owner).ok()

    for name in ("kim", "@kim"):
        assert sorted(thread["key"] for thread in repo.json("next", "--owner", name)["ready"]) == [
            "one",
            "two",
        ]


@pytest.mark.parametrize("is_a_ring", [False, True])
def test_a_long_chain_of_waits_is_read_once(is_a_ring):
    keys, asked = [f"k{number}" for number in range(2000)], []
    waits = dict(zip(keys, [*keys[1:], keys[0] if is_a_ring else "nothing"], strict=True))

    def entry_of(key):
        asked.append(key)
        return Entry(key, "x", None, (f"after {waits[key]}",)) if key in waits else None

    assert list(cycles(keys, entry_of)) == ([[*keys, keys[0]]] if is_a_ring else [])
    assert len(asked) <= len(keys) + 1


def test_each_knot_of_waits_is_told_once_by_its_shortest_way():
    waits = {"a": "bcx", "b": "c", "c": "ad", "d": "e", "e": "d", "x": "x", "y": "a"}
    entries = {key: Entry(key, "x", None, tuple(f"after {other}" for other in waits[key])) for key in waits}

    assert ["".join(cycle) for cycle in cycles(list(waits), entries.get)] == ["aca", "ded", "xx"]


@pytest.mark.slow
def test_a_pattern_that_would_never_end_is_given_up_and_named(repo):
    repo.configure("subject_pattern: '^([A-Za-z]+ ?)+: .+'\n")

    result = repo.commit(message(subject="Make the checkout page load faster on very slow phones"))

    assert (result.code, "`subject_pattern` took over" in result.stderr) == (1, True)


@pytest.mark.slow
@pytest.mark.parametrize(
    "row", [7, [], ["claude", "x", 7, False], ["claude", "x", {"A todo": "noon"}, False]]
)
def test_damaged_local_state_is_passed_over(repo, row):
    for name in ("todos", "sessions", "failures", "before-claude"):
        repo.write(f".git/handover/{name}.json", json.dumps({"s-1": row}))

    for command in ("boot", "doctor", "new"):
        assert "error" not in repo.json(command)
