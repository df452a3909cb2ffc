import pytest
from harness import message

from handover.base.config import Config
from handover.message.reading import Message
from handover.message.rules import judge_message

BODY = "\n\nBecause.\n\nThread: none\n"


def rules_broken_by(text):
    return sorted({finding.rule for finding in judge_message(Message(text), Config({}), shaped=True)})


@pytest.mark.parametrize(
    ("text", "rule"),
    [
        ("Fix the thing" + BODY, "subject-shape"),
        ("Auth: fix" + BODY, "subject-shape"),
        ("auth:" + BODY, "subject-shape"),
        ("Merge branch 'x'" + BODY, "subject-shape"),
        ("auth: fix\nBecause.\n\nThread: none\n", "subject-shape"),
        ("auth: " + "x" * 67 + BODY, "subject-length"),
        ("auth: fix\n\nThread: none\nSigned-off-by: A <a@example.com>\n", "missing-body"),
        ("auth: fix\n\nCo-Authored-By: A B <a@example.com>\n\nThread: none\n", "missing-body"),
        ("auth: fix\n\nBecause.\n", "missing-thread"),
        ("auth: fix\n\nBecause.\n\n  Thread: indented\n", "missing-thread"),
        ("auth: fix\n\nBecause.\u2028Thread: a\x0cThread: b\n", "missing-thread"),
        (message("two words"), "bad-key"),
        (message("k" * 49), "bad-key"),
        (message("\u212aelvin"), "bad-key"),
        (message(""), "bad-key"),
        (message("a,\n b"), "bad-key"),
        ("auth: fix\n\nThread: not a key\n\nBecause.\n\nThread: a\n", "bad-key"),
        ('Revert "auth: fix"\n\nThread: not a key\n', "bad-key"),
    ],
)
def test_a_message_breaks_just_its_rule(text, rule):
    assert rules_broken_by(text) == [rule]


def test_the_hook_and_check_refuse_alike(repo):
    text = "Fix " + "x" * 70 + "\n\nSigned-off-by: A <a@example.com>\n"
    rules = ["missing-body", "missing-thread", "subject-length", "subject-shape"]
    assert repo.commit(text).refused_by == rules
    assert repo.commit(message("two words")).refused_by == ["bad-key"]

    repo.commit(text, verify=False).ok()
    repo.commit(message("two words"), verify=False).ok()

    assert repo.errors("HEAD~2..HEAD") == ["bad-key", *rules]


@pytest.mark.parametrize(
    "text",
    [
        "feat(api)!: drop v1" + BODY,
        "a/b.c_d-2: act" + BODY,
        "auth: " + "é" * 66 + " (#1234)" + BODY,
        "auth: fix\n\nWhy: the provider is slow\n\nThread: none\n",
        "auth: fix\n\nIt is about safety.\nThread: safety is hard here\nand so on.\n\nThread: a\n",
        "\ufeff\r\nauth: fix\r\n\r\nBecause.\r\n\r\nThread: a\r\n",
        "auth: fix\n\n#12 explains it\n\nThread: a\n",
        'Revert "auth: fix"\n',
        'Reapply "auth: fix" (#3)\n',
        message("no, 010, 2026-01-01"),
    ],
)
def test_the_hook_and_check_accept_alike(repo, text):
    repo.commit(text).ok()

    assert repo.errors("HEAD~..HEAD") == []


def test_an_ordinary_commit_is_silent(repo):
    assert repo.commit(message("a")).ok().output == ""


def test_lanes_are_those_of_the_commits_own_tree(repo):
    repo.work("none", "old: before there were lanes")
    repo.write(".handover.yaml", "lanes: [auth]\n")
    repo.commit_all(message(subject="handover: set the lanes")).ok()

    result = repo.commit(message(subject="auht: fix"))

    assert result.refused_by == ["unknown-lane"]
    assert "`auth`" in result.stderr
    assert repo.errors("HEAD") == []


def test_history_before_adoption_is_not_judged(plain):
    plain.commit("anything goes\n\nThread: kept").ok()
    plain.adopt()

    assert "since" not in plain.read(".handover.yaml")
    assert plain.errors("HEAD") == []
    assert plain.states() == {"kept": "pending"}


def test_a_broken_configuration_in_an_old_commit_reads_as_the_defaults(repo):
    repo.configure("lanes: [other\n")
    repo.commit("no shape", verify=False)
    repo.configure("")

    assert repo.errors("HEAD") == ["missing-body", "missing-thread", "subject-shape"]


def test_a_rule_can_be_lowered_or_turned_off(repo):
    repo.configure("rules: {missing-body: warning, missing-thread: off}\n")

    assert repo.commit("auth: fix").ok().warned_by == ["missing-body"]


def test_missing_thread_lists_the_open_keys(repo):
    repo.hand_over(open={"flaky-ci": "Fails."})
    fresh = repo.clone("fresh")
    fresh.paste("rm -r .git/handover")

    assert "flaky-ci" in fresh.commit("auth: fix\n\nBecause.").stderr


def test_unsquashed_passes_the_hook_but_not_check(repo):
    repo.work("a")
    repo.git("commit", "--allow-empty", "--fixup", "HEAD")

    assert repo.errors("HEAD~..HEAD") == ["unsquashed"]


def test_a_near_miss_warns_and_a_series_does_not(repo):
    repo.work("token-refresh, proj-123")

    assert repo.commit(message("token-refersh")).ok().warned_by == ["similar-key"]
    assert repo.commit(message("proj-124")).ok().warned_by == []


def test_naming_a_closed_key_warns_and_makes_it_pending(repo):
    repo.hand_over(open={"a": "Open."})
    repo.hand_over(close={"a": "Done."})

    assert repo.commit(message("a")).ok().warned_by == ["closed-thread"]
    assert repo.states() == {"a": "pending"}


def test_exempt_authors_need_no_shape_and_brackets_are_no_wildcard(repo):
    repo.commit("Bump it", "--author=dependabot[bot] <b@example.com>").ok()

    assert repo.commit("Bump it", "--author=dependabott <b@example.com>").code == 1
    assert repo.errors("HEAD") == []


def test_a_merge_needs_no_shape_even_when_amended(repo):
    repo.switch("-c", "side")
    repo.work("a")
    repo.switch("main")
    repo.git("merge", "--no-ff", "-m", "Bring it in", "-m", "Thread: b", "side")
    repo.git("commit", "--amend", "--no-edit")

    assert repo.errors("HEAD") == []
    assert repo.states() == {"a": "pending", "b": "pending"}
    assert repo.commit("Another subject", "--amend").code == 1


def test_a_message_over_the_limit_is_refused(repo):
    result = repo.commit(message() + "x" * 5_000_000)

    assert result.code != 0
    assert "4 MiB" in result.stderr


def test_check_message_changes_nothing(repo):
    text = "auth: fix\n\nThread: A, b\n\nBecause.\n"
    repo.write("msg", text)

    assert repo.errors("--message", "msg") == []
    assert repo.read("msg") == text


def test_a_pattern_replaces_the_lane_and_the_tools_own_messages_pass(repo):
    repo.configure("subject_pattern: '^[A-Z]+-[0-9]+ '\n")

    assert repo.commit(message()).refused_by == ["subject-shape"]
    repo.commit(message(subject="PROJ-12 Fix it")).ok()
    repo.handover("new", "--commit").ok()
    repo.commit(message(), verify=False).ok()
    assert [f["commit"] for f in repo.json("check", "HEAD~3..HEAD")["findings"]] == [repo.head]
