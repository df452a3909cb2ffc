import datetime
import json
import subprocess
from types import SimpleNamespace

import pytest
from harness import message, slow
from model.views import in_process

from handover.author import new
from handover.author.changes import Requested
from handover.base.errors import CannotJudge

pytestmark = pytest.mark.usefixtures("quick_setup")


def test_doing_nothing_loses_nothing(repo):
    entry = "- `a` (due 2099-01-01, owner kim): See #12.\n  - a nested list\n\n  More <b>text</b>."
    repo.write("handovers/one.md", f"---\nfollows: []\n---\n## Open threads\n{entry}\n")
    repo.commit_all().ok()
    repo.work("PROJ-9", "auth: start it")

    result = repo.handover("new", "-m", "Día dos!").ok()

    assert "proj-9" in result.stderr
    assert "-dia-dos-" in result.stdout
    assert f"- `proj-9`: auth: start it. Because it was needed.\n{entry}\n" in repo.read(
        result.stdout.strip()
    )


@pytest.mark.parametrize("is_reverted", [False, *slow(True)])
def test_a_name_that_chance_gives_twice_in_a_minute_is_drawn_again(repo, monkeypatch, is_reverted):
    now, draws = datetime.datetime.now(), iter([b"\xaa\xaa", b"\xaa\xaa", b"\xbb\xbb"])
    monkeypatch.setattr(new, "datetime", SimpleNamespace(datetime=SimpleNamespace(now=lambda: now)))
    monkeypatch.setattr(new, "os", SimpleNamespace(urandom=lambda _: next(draws)))
    first = in_process(repo, "new", "--open", "job=First words.", "--commit")
    if is_reverted:
        repo.git("revert", "--no-edit", "HEAD")

    second = in_process(repo, "new", "--open", "job=Other words.")

    assert (first["id"][-5:], second["id"][-5:]) == ("-aaaa", "-bbbb")
    assert "First words." in repo.handover("thread", "job").stdout


def test_reopened_is_written_once_and_closings_are_left_out(repo):
    repo.hand_over(open={"a": "Open.", "b": "Open."})
    repo.hand_over(close={"a": "Done.", "b": "Done."})
    repo.work("a")

    third = repo.file_of(repo.hand_over(reopen={"b": "Back."})).read_text()
    fourth = repo.file_of(repo.hand_over()).read_text()

    assert third.count("(reopened)") == 2
    assert "reopened" not in fourth
    assert "Closed" not in third


@pytest.mark.parametrize(
    ("flags", "code", "said"),
    [
        (["--open", "done=x"], 1, "open --reopen done x"),
        (["--close", "flaky-cj=x"], 1, "`flaky-ci`"),
        (["--close", "done=x"], 1, "is closed"),
        (["--due", "done=2099-01-01"], 1, "closed"),
        (["--reopen", "nothing=x"], 1, "unknown-key"),
        (["--open", "a"], 2, "no `=`"),
        (["--notes", "absent.md"], 2, "absent.md"),
    ],
)
def test_a_bad_change_writes_nothing(repo, flags, code, said):
    repo.write_handover(open={"flaky-ci": "Open."}, closed={"done": "Done."})
    repo.commit_all(verify=False).ok()

    result = repo.handover("new", *flags)

    assert (result.code, said in result.stderr) == (code, True)
    assert repo.json("new", *flags)
    assert repo.git("status", "--porcelain") == ""


@pytest.mark.parametrize(
    ("change", "said"),
    [
        (("open", "none", "x"), "reserved"),
        (("open", "two words", "x"), "two-words"),
        (("open", "b", " "), "no text"),
        (("reopen", "a", "y"), "twice"),
        (("due", "a", "2026-02-30"), "real date"),
    ],
)
def test_a_malformed_change_names_its_cause(change, said):
    changes = Requested()
    changes.add("open", "a", "x")

    with pytest.raises(CannotJudge) as raised:
        changes.add(*change)

    assert said in raised.value.message + raised.value.mend


def test_changes_as_json(repo):
    repo.hand_over(open={"a": "Open."})
    changes = {
        "title": "T",
        "notes": "Prose.",
        "open": {"B": "New."},
        "close": {"a": "Done."},
        "due": {"b": "2099-01-01"},
    }

    repo.json("new", "--changes", "-", stdin="\ufeff" + json.dumps(changes))

    shown = repo.json("show")
    assert [(e["key"], e["text"], e["due"]) for e in shown["open"]] == [("b", "New.", "2099-01-01")]
    assert (shown["title"], shown["closed"][0]["text"]) == ("T", "Done.")
    assert "\nProse.\n" in shown["markdown"]


@pytest.mark.parametrize(
    ("text", "said"),
    [
        ('{\n"opn": {}}', ":2: unknown field `opn`; did you mean `open`"),
        ('{"open": {"a": "x", "a": "y"}}', "repeated"),
        ('{"open": ["a"]}', "must be an object"),
        ('{"open": {"a": 1}}', "must be a string"),
        ('{\n\n"open"', ":3: not valid JSON"),
        ("[" * 100_000, "nested"),
    ],
    ids=lambda value: value[:20],
)
def test_bad_json_names_its_cause(text, said):
    with pytest.raises(CannotJudge) as raised:
        Requested().add_json(text.encode(), "changes.json")

    assert said in raised.value.message


def test_bad_json_is_exit_2_with_its_place(repo):
    assert "standard input:2:" in repo.json("new", "--changes", "-", stdin='{\n"open"')["error"]["message"]


def test_a_second_run_updates_the_draft_and_keeps_what_was_typed(repo):
    draft = repo.hand_over("-m", "Mine", open={"a": "First."}, commit=False)
    path = repo.file_of(draft)
    repo.edit(path, "format: 1", "format: 1\nmood:\n  - calm # very")
    repo.edit(path, "## Open threads\n", "My prose.\n\n## Open threads\n<!-- a reminder -->\n")
    repo.work("b")

    assert repo.hand_over(open={"c": "Third."}) == draft

    assert set(repo.texts()) == {"a", "b", "c"}
    assert all(
        kept in path.read_text() for kept in ("# Mine", "My prose.", "a reminder", "mood:\n  - calm # very")
    )


@pytest.fixture
def closing(repo):
    """A draft here closes `a`; the other clone may yet work on it."""
    repo.hand_over(open={"a": "Open.", "b": "Open."})
    other = repo.clone("other")
    repo.hand_over(close={"a": "Done."}, commit=False)
    return other


def test_a_draft_moves_onto_the_new_head(repo, closing):
    theirs = closing.hand_over(open={"b": "Reworded.", "c": "New."})
    repo.git("pull", "-q", str(closing.path))

    repo.handover("new").ok()

    assert repo.json("show")["follows"] == [theirs]
    assert repo.texts() == {"b": "Reworded.", "c": "New."}


@pytest.mark.parametrize("how", ["named", "reworded"])
@pytest.mark.slow
def test_a_drafted_closing_is_withdrawn_after_someone_elses_work(repo, closing, how):
    closing.work("a") if how == "named" else closing.hand_over(open={"a": "More to do."})
    repo.git("pull", "-q", str(closing.path))

    assert "withdrew the closing of `a`" in repo.handover("new").ok().stderr
    assert repo.states()["a"] == "open"


def test_ones_own_work_withdraws_nothing(repo, closing):
    repo.work("a")
    repo.hand_over()

    assert repo.states()["a"] == "closed"


@pytest.mark.slow
def test_runs_at_once_lose_nothing(repo):
    keys = [f"key{letter}" for letter in "abcdef"]
    runs = [subprocess.Popen(["handover", "new", "--open", f"{key}=x"], cwd=repo.path) for key in keys]

    assert [run.wait() for run in runs] == [0] * len(keys)
    assert sorted(repo.texts()) == keys
    assert len(repo.json("log")["handovers"]) == 1


def test_dry_run_writes_nothing(repo):
    assert "- `a`: Open." in repo.handover("new", "--open", "a=Open.", "--dry-run").ok().stdout
    assert repo.git("status", "--porcelain") == ""


def test_edit_keeps_the_text_on_a_fault(repo):
    result = repo.handover("new", "--edit", "--commit", env={"GIT_EDITOR": "echo '- my thought' >>"})

    assert result.refused_by == ["bad-handover"]
    [path] = repo.path.glob("handovers/*/*.md")
    assert "- my thought" in path.read_text()
    mend = {"GIT_EDITOR": 'f() { sed \'s/my thought/idea: Mine./\' "$1" > .git/x && cat .git/x > "$1"; }; f'}
    repo.handover("new", "--edit", "--commit", env=mend).ok()
    assert repo.texts() == {"idea": "Mine."}


def test_commit_takes_the_handover_alone_and_passes_any_gate(repo):
    repo.configure("lanes: [work]\nsubject_max: 30\n")
    repo.write("staged.txt", "x")
    repo.git("add", "staged.txt")

    repo.handover("new", "-m", "A long title, " * 10, "--commit").ok()

    assert repo.git("status", "--porcelain") == "A  staged.txt"
    assert repo.errors("HEAD") == []


def test_the_first_handover_can_be_the_first_commit(plain):
    plain.handover("init").ok()
    plain.handover("new", "--open", "a=Open.", "--commit").ok()

    assert plain.git("status", "--porcelain") == ""
    assert plain.errors("HEAD") == []


@pytest.mark.parametrize("is_staged", [False, *slow(True)])
def test_commit_concludes_a_merge_and_then_commits_the_handover_where_a_rebase_keeps_it(repo, is_staged):
    repo.switch("-c", "side")
    repo.hand_over(open={"a": "Theirs."})
    repo.switch("-c", "topic", "main")
    repo.hand_over(open={"b": "Ours."})
    repo.git("merge", "--no-ff", "--no-commit", "side")
    if is_staged:
        repo.handover("new").ok()
        repo.git("add", "-A")

    name = repo.hand_over("-m", "Merged", open={"c": "New."})

    assert [len(row.split()) for row in repo.git("log", "-2", "--format=%P").splitlines()] == [1, 2]
    assert repo.git("rev-parse", "HEAD^") in repo.file_of(name).read_text()
    assert repo.git("status", "--porcelain") == ""
    repo.git("rebase", "--force-rebase", "side")
    assert (repo.errors("HEAD"), repo.texts()) == ([], {"a": "Theirs.", "b": "Ours.", "c": "New."})


def test_in_a_squash_it_counts_the_squashed_keys_and_only_stages(repo):
    repo.switch("-c", "side")
    repo.work("a")
    repo.switch("main")
    before = repo.head
    repo.git("merge", "--squash", "side")

    repo.hand_over()

    assert repo.head == before
    repo.commit(message()).ok()
    assert repo.texts() == {"a": "work: do a thing. Because it was needed."}


def test_a_draft_takes_anothers_text_where_it_has_typed_none_and_says_where_it_has(repo):
    repo.hand_over(open={"dated": "Old.", "typed": "Old."})
    repo.work("named")
    other = repo.clone("other")
    repo.hand_over(open={"typed": "Mine."}, due={"dated": "2099-01-01"}, commit=False)
    other.hand_over(open=dict.fromkeys(["dated", "typed", "named"], "Theirs."))
    repo.git("pull", "-q", str(other.path))

    said = repo.handover("new").ok().stderr

    assert repo.texts() == {"dated": "Theirs.", "named": "Theirs.", "typed": "Mine."}
    assert said == "kept your text for `typed`; someone else changed it to: Theirs.\n"
    assert "(due 2099-01-01)" in repo.handover("show").stdout


@pytest.mark.slow
def test_work_after_a_drafted_closing_is_not_closed_by_the_hint(repo, closing):
    repo.work("a", env={"GIT_AUTHOR_DATE": "2099-01-01T00:00Z"})

    repo.paste(repo.commit_all().hint)

    repo.commit().ok()
    assert repo.states()["a"] == "open"


def test_a_draft_taken_to_another_branch_keeps_its_closing(repo):
    repo.hand_over(open={"a": "Open."})
    repo.switch("-c", "side")
    repo.hand_over()
    repo.hand_over(close={"a": "Done."}, commit=False)
    repo.switch("main")

    repo.hand_over()

    assert repo.states() == {"a": "closed"}


def test_a_drafts_entries_stay_under_their_headings(repo):
    body = "## Open threads\n\nIntro.\n\n- `a`: A.\n\n### Backend\n\n- `b`: B.\n"
    repo.write("handovers/mine.md", f"---\nfollows: []\n---\n{body}")

    repo.hand_over(open={"b": "Changed.", "c": "C."})

    assert repo.read("handovers/mine.md").endswith(body.replace("B.\n", "Changed.\n- `c`: C.\n"))


@pytest.mark.parametrize(("flags", "said"), [("", "handovers/"), ("--commit", "would never end")])
@pytest.mark.slow
def test_a_hook_of_its_own_commit_may_run_it_again(repo, flags, said):
    repo.write(".git/hooks/post-commit", f"#!/bin/sh\nhandover new {flags}\n").chmod(0o755)

    result = repo.run("timeout", "60", "handover", "new", "--commit").ok()

    assert said in result.stderr
    assert repo.errors() == []


@pytest.mark.parametrize("words", [("-m", "caf\udce9"), ("--open", "a=caf\udce9"), ()])
def test_text_that_is_not_utf8_is_refused_and_the_cause_named(repo, words):
    if not words:
        repo.run("git", "config", "user.name", "Ren\udce9").ok()

    result = repo.run("handover", "new", *words)

    assert (result.code, "is not UTF-8" in result.stderr, "YAML" in result.stderr) == (2, True, False)
    assert not (repo.path / "handovers").exists()


def test_a_pending_thread_keeps_its_due_date(repo):
    repo.write_handover(follows=[repo.hand_over(open={"a": "Open."}, due={"a": "2099-01-31"})])

    assert [thread["due"] for thread in repo.json("status")["pending"]] == ["2099-01-31"]
