"""No words are lost when a thread is closed, reopened or reworded."""

import json
import re

import pytest
from formatters import FORMATTERS, prettier, reformat
from harness import message, slow
from hypothesis import given
from strategies import made_of

from handover.document.entry import as_markdown, closing_entry

pytestmark = pytest.mark.usefixtures("quick_setup")

ASKS = "pay: mend the checkout\n\nAt last.\n\nCloses-Thread: fix\n"
TEXT = "Checkout fails, PAY-14."


def do(repo, *words, **options):
    return repo.handover(*words, **options).ok()


def entries_in(repo):
    """As the head has them, without dates."""
    return re.sub(r"\d{4}-\d\d-\d\d(?=[,)])", "DATE", repo.json("show")["markdown"].partition("## Open")[2])


def thread(repo, key="fix"):
    return next(one for one in repo.json("threads", "--all")["threads"] if one["key"] == key)


def close_by_command(repo):
    do(repo, "close", "fix", "pay: mend the checkout")


def close_by_commit(repo):
    repo.commit(ASKS, verify=False).ok()


def close_in_a_draft(repo):
    do(repo, "new")
    do(repo, "new", "--close", "fix=pay: mend the checkout")


def close_in_the_editor(repo):
    path = repo.file_of(repo.hand_over(commit=False))
    closing = "## Open threads\n\n## Closed threads\n\n- `fix` (2026-01-05): pay: mend the checkout\n"
    path.write_text(path.read_text().partition("## Open")[0] + closing)


# A private project has no drafts, and reads no commit's message.
@pytest.mark.parametrize(
    ("repo", "close"),
    [
        ("ordinary", close_by_command),
        *slow(("private", close_by_command)),
        *slow(*(("ordinary", close) for close in (close_by_commit, close_in_a_draft, close_in_the_editor))),
    ],
    indirect=["repo"],
)
def test_a_closing_keeps_the_owner_and_the_text_that_no_handover_held(repo, close):
    do(repo, "open", "fix", TEXT, "--owner", "kim")
    close(repo)
    repo.hand_over()

    assert entries_in(repo).endswith(f"- `fix` (DATE, owner kim): pay: mend the checkout\n  - Was: {TEXT}\n")
    row = thread(repo)
    assert (row["text"], row["about"], row["owner"]) == ("pay: mend the checkout", TEXT, "kim")
    assert [hit["about"] for hit in repo.json("search", "PAY-14")["results"]] == [TEXT]
    assert repo.json("thread", "fix")["about"] == repo.json("show")["closed"][0]["about"] == TEXT
    for words in (["thread", "fix"], ["threads", "--all"], ["changes"], ["report", "-o", "-"]):
        assert TEXT in do(repo, *words).stdout, words


@pytest.mark.parametrize(
    ("flags", "closing"),
    [
        (["--append", "More."], f"(DATE, owner kim): Done.\n  - Was: {TEXT}\n    More.\n"),
        *slow(
            (["--owner", "lee"], "(DATE, owner lee): Done.\n"),
            # Without `Was:`, a reader would take it for an older version's closing, which had no owner.
            (["--clear", "owner"], f"(DATE): Done.\n  - Was: {TEXT}\n"),
        ),
    ],
)
@pytest.mark.both_kinds
def test_it_keeps_no_more_than_it_must(repo, flags, closing):
    do(repo, "open", "fix", TEXT, "--owner", "kim")
    repo.hand_over()
    do(repo, "update", "fix", *flags)
    shown = repo.json("close", "fix", "Done.")
    repo.hand_over()

    assert entries_in(repo).endswith(closing)
    assert thread(repo)["about"].startswith(TEXT)
    assert [thread(repo).get(name) for name in ("owner", "about")] == [shown.get("owner"), shown["about"]]


TEXTS = made_of(["a", " ", "\n", "- ", "* ", "  ", "Was: ", "```", "<!--"], most=8)


@given(TEXTS, TEXTS)
def test_any_text_can_be_kept(why, was):
    why, was = as_markdown(f"x{why}"), as_markdown(was) or None
    entry = closing_entry("a", why, "2026-01-05", (), was)

    assert was is None or (entry.disposition, entry.was) == (why, was)


@pytest.mark.slow
@pytest.mark.any_git
@pytest.mark.parametrize("formatter", FORMATTERS)
def test_the_kept_text_survives_a_formatter(repo, formatter):
    do(repo, "open", "fix", "Checkout fails for gift cards in every shop.", "--owner", "kim")
    do(repo, "update", "fix", "--append", "- a detail")
    do(repo, "close", "fix", "It was mended by a long line that wraps.")
    prettier(repo, "--check", repo.file_of(repo.hand_over())).ok()

    reformat(repo, formatter)

    assert thread(repo)["text"].split() == [
        "It",
        "was",
        "mended",
        "by",
        "a",
        "long",
        "line",
        "that",
        "wraps.",
    ]
    assert re.findall(r"\w+", thread(repo)["about"])[-5:] == ["in", "every", "shop", "a", "detail"]


def by_verbs(repo):
    do(repo, "open", "fresh", "New.", "--due", "2099-01-01", "--owner", "lee")
    do(repo, "open", "--reopen", "back", "Again.")
    do(repo, "update", "done", "--owner", "lee")
    do(repo, "close", "done", "Done.")


def by_json(repo):
    changes = {
        "open": {"fresh": "New."},
        "reopen": {"back": "Again."},
        "close": {"done": "Done."},
        "due": {"fresh": "2099-01-01"},
        "owner": {"fresh": "lee", "done": "lee"},
    }
    do(repo, "new", "--changes", "-", stdin=json.dumps(changes))


def by_flags_and_verbs(repo):
    do(repo, "new", "--reopen", "back=Again.", "--open", "fresh=New.", "--due", "fresh=2099-01-01")
    for key in ("fresh", "done"):
        do(repo, "update", key, "--owner", "lee")
    do(repo, "new", "--close", "done=Done.")


@pytest.mark.parametrize("route", [by_verbs, by_json, *slow(by_flags_and_verbs)])
def test_the_same_changes_give_the_same_handover(repo, route):
    for key in ("back", "done"):
        do(repo, "open", key, "Old.", "--owner", "kim", "--due", "2099-01-01")
    repo.hand_over()
    repo.hand_over(close={"back": "Done."})

    route(repo)
    repo.hand_over()

    assert entries_in(repo) == (
        " threads\n\n- `fresh` (due DATE, owner lee): New.\n- `back` (owner kim, reopened): Again.\n\n"
        "## Closed threads\n\n- `done` (DATE, owner lee): Done.\n"
    )


CLOSINGS = {"verb": [("close", "fix", "WHY")], "flag": [("new", "--close", "fix=WHY")]}
CLOSINGS["draft"] = [*CLOSINGS["verb"], ("new",)]
REOPENINGS = {"verb": ("open", "--reopen", "fix"), "flag": ("new", "--reopen", f"fix={TEXT}")}


@pytest.mark.parametrize(
    ("repo", "closing", "reopening"),
    [
        ("ordinary", "verb", "verb"),
        *slow(("ordinary", "flag", "flag"), ("ordinary", "draft", "verb"), ("ordinary", "flag", "verb")),
        *slow(("ordinary", "verb", "flag"), ("private", "verb", "verb"), ("private", "verb", "flag")),
    ],
    indirect=["repo"],
)
def test_to_undo_a_closing_restores_the_whole_entry_and_prints_the_reason(repo, closing, reopening):
    do(repo, "open", "fix", TEXT, "--due", "2099-01-01", "--owner", "kim")
    for words in CLOSINGS[closing]:
        do(repo, *words)

    said = do(repo, *REOPENINGS[reopening]).stderr

    assert "dropped the closing of `fix` (WHY)" in said
    assert repo.json("new", "--commit")["remarks"] == []
    assert entries_in(repo) == f" threads\n\n- `fix` (due DATE, owner kim): {TEXT}\n"


@pytest.mark.parametrize("words", [("update", "fix", "Other."), ("new", "--open", "fix=Other.")])
@pytest.mark.both_kinds
def test_a_text_that_no_handover_holds_is_printed_when_it_is_replaced(repo, words):
    repo.hand_over(open={"fix": "Held."})
    assert repo.json("update", "fix", "First.")["remarks"] == ["replaced the text of `fix`, which was: Held."]
    do(repo, "update", "fix", "--append", "Second.")

    assert (
        "replaced the text of `fix`, which no committed handover holds: First.\nSecond."
        in do(repo, *words).stderr
    )


@pytest.mark.parametrize("by_an_older_version", [False, *slow(True)])
def test_a_closed_thread_keeps_its_owner_and_comes_back_with_no_other_item(repo, by_an_older_version):
    do(repo, "open", "fix", TEXT, "--owner", "@kim", "--priority", "high")
    first = repo.hand_over()
    if by_an_older_version:
        repo.write_handover(follows=[first], closed={"fix": "Done."})
        repo.commit_all().ok()
    else:
        repo.hand_over(close={"fix": "Done."})
    assert [row["key"] for row in repo.json("threads", "--all", "--owner", "kim")["threads"]] == ["fix"]

    repo.work("fix")
    assert thread(repo)["items"] == ["owner @kim"]
    repo.hand_over()

    assert repo.json("show")["open"][0]["items"] == ["owner @kim", "reopened"]


@pytest.mark.slow
def test_an_owner_who_is_cleared_from_a_reopened_thread_stays_cleared(repo):
    do(repo, "open", "fix", TEXT, "--owner", "kim")
    repo.hand_over(close={"fix": "Done."})
    do(repo, "open", "--reopen", "fix", "--owner", "none")
    do(repo, "new")
    repo.hand_over()

    assert entries_in(repo) == f" threads\n\n- `fix` (reopened): {TEXT}\n"


def test_a_thread_that_is_reopened_after_the_draft_met_a_request_stays_open(repo):
    repo.hand_over(open={"fix": TEXT})
    close_by_commit(repo)
    do(repo, "new")
    do(repo, "open", "--reopen", "fix", "Not done")

    said = do(repo, "new", "--commit").stderr

    assert (repo.texts(), "kept `fix` open" in said, "kept your text" in said) == (
        {"fix": "Not done"},
        True,
        False,
    )


def amend(repo):
    repo.commit(ASKS.replace("mend the", "repair the"), "--amend", verify=False).ok()


def rebase(repo):
    repo.switch("main")
    repo.work("none")
    repo.git("rebase", "main", "topic")


def squash(repo):
    repo.switch("main")
    repo.git("merge", "--squash", "topic")
    repo.git("commit", "--no-edit", "--no-verify", env={"GIT_AUTHOR_DATE": "2090-01-01T00:00Z"})


@pytest.mark.parametrize("drafted", [False, *slow(True)])
@pytest.mark.parametrize("rewrite", [amend, *slow(rebase, squash)])
def test_an_update_still_overrules_a_request_whose_commit_is_rewritten(repo, rewrite, drafted):
    repo.hand_over(open={"fix": TEXT})
    repo.switch("-c", "topic")
    repo.work("fix")
    close_by_commit(repo)
    do(repo, "update", "fix", "--append", "X")
    if drafted:
        do(repo, "new")

    rewrite(repo)
    repo.hand_over()

    assert repo.texts() == {"fix": f"{TEXT}\nX"}


def test_a_second_request_is_not_overruled_with_the_first(repo):
    repo.hand_over(open={"fix": TEXT})
    close_by_commit(repo)
    do(repo, "update", "fix", "--append", "X")
    close_by_commit(repo)
    repo.hand_over()

    assert (thread(repo)["state"], thread(repo)["about"]) == ("closed", f"{TEXT}\nX")


def test_a_draft_gives_up_a_closing_whose_request_is_taken_back(repo):
    repo.hand_over(open={"fix": TEXT})
    do(repo, "update", "fix", "--append", "X")
    close_by_commit(repo)
    do(repo, "new")
    repo.commit(message("fix"), "--amend", verify=False).ok()

    assert "withdrew the closing of `fix`" in do(repo, "new").stderr
    assert repo.texts() == {"fix": f"{TEXT}\nX"}


@pytest.mark.both_kinds
def test_a_reason_can_not_pass_for_the_kept_text_and_a_hint_appends_to_that(repo):
    repo.hand_over(open={"fix": TEXT})
    repo.hand_over(close={"fix": "Mended.\n- Was: a DNS problem"})
    assert thread(repo)["text"] == "Mended.\n- Was: a DNS problem"

    repo.paste(repo.handover("update", "fix", "--append", "-j4 too.").hint)

    assert repo.texts() == {"fix": f"{TEXT}\n-j4 too."}


def test_a_request_dates_the_closing_and_its_author_gets_the_credit(repo):
    repo.hand_over(open={"fix": TEXT})
    late = {"GIT_AUTHOR_NAME": "Asker", "GIT_AUTHOR_DATE": "2090-01-01T23:30:00-08:00"}
    repo.commit(ASKS, env=late, verify=False).ok()
    repo.hand_over()

    closing = repo.json("thread", "fix")["events"][-1]
    assert repo.json("show")["closed"][0]["date"] == "2090-01-01"
    assert [closing[name] for name in ("kind", "author", "date")] == [
        "closed",
        "Asker",
        "2090-01-02T07:30:00+00:00",
    ]


def test_after_gits_own_squash_each_thread_has_its_own_commits_words(repo):
    repo.switch("-c", "topic")
    close_by_commit(repo)
    repo.work("other", "work: begin the other")
    squash(repo)

    repo.hand_over()

    assert thread(repo)["text"] == "pay: mend the checkout"
    assert repo.texts() == {"other": "work: begin the other. Because it was needed."}


@pytest.mark.parametrize("written", ["2026-03-02T21:00:00-08:00", "2026-03-03T09:00:00-08:00"])
@pytest.mark.parametrize("zone", ["Asia/Tokyo", *slow("UTC", "Pacific/Kiritimati", "Pacific/Pago_Pago")])
def test_in_no_time_zone_does_a_thread_close_before_it_opens(repo, zone, written):
    repo.write_handover("one", open={"fix": TEXT}, date="2026-03-02T20:00:00-08:00")
    repo.write_handover("two", follows=["one"], closed={"fix": "Done."}, date=written)
    repo.edit("handovers/two.md", "2026-01-05", "2026-03-02")

    opened, closed = re.findall(r"(?m)^(2026-\S+) ", do(repo, "thread", "fix", env={"TZ": zone}).stdout)

    assert opened == closed


def test_append_and_the_title_repeat_and_any_other_flag_says_what_it_drops(repo):
    repo.hand_over(open={"fix": TEXT})

    result = do(repo, "update", "fix", "--append", "x", "--append=y", "--owner=kim", "--owner", "lee")
    written = repo.json("new", "-m", "Title", "-m", "One.", "-m", "Two.")["markdown"]

    assert result.stderr.startswith("dropped `--owner kim`")
    assert "# Title\n\nOne.\n\nTwo.\n" in written
    assert f"(owner lee): {TEXT}\n  x\n  y\n" in written
    assert repo.json("new", "-m", "Other")["remarks"] == ["replaced the title: Title"]


@pytest.mark.both_kinds
def test_a_notes_text_flags_repeat(notes):
    notes.add_note("port", "Port 1", "-m", "One.", "--text", "First.", "--text", "Second.")
    notes.note("update", "port", "-m", "Port 2", "-m", "Two.")

    shown = notes.json("note", "show", "port")
    assert (shown["description"], shown["text"]) == ("Port 2", "First.\n\nSecond.\n\nOne.\n\nTwo.")


@pytest.mark.parametrize("flag", ["--owner", "--append"])
@pytest.mark.both_kinds
def test_a_value_that_lacks_its_quotes_is_told_with_the_way_back(repo, flag):
    repo.hand_over(open={"fix": "It's $(the) text."})

    said = do(repo, "update", "fix", flag, "Kim", "Lee").stderr
    repo.paste(said.partition("put the text back with: ")[2])

    assert repo.texts() == {"fix": "It's $(the) text."}


def test_a_failed_commit_still_tells_what_was_dropped(repo):
    do(repo, "open", "fix", TEXT)
    repo.write(".git/hooks/pre-commit", "#!/bin/sh\nexit 1\n").chmod(0o755)

    result = repo.handover("new", "--open", "fix=Other.", "--commit")

    assert (result.refused_by, TEXT in result.stderr) == (["commit-failed"], True)
