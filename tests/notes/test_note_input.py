"""Odd names, damaged notes and text that is not UTF-8, through the command line."""

import pytest

OTHER = {"GIT_AUTHOR_NAME": "Other", "GIT_AUTHOR_EMAIL": "other@example.com"}
LATIN = b"caf\xe9".decode(errors="surrogateescape")


def stored(repo):
    files = (path for path in repo.path.rglob("*") if path.is_file() and ".git" not in path.parts)
    return {path: path.read_bytes() for path in files}


def test_a_tag_reads_back_and_finds_its_note(notes):
    notes.add_note("a", "A", "--tag", "bug #12")

    assert [note["tags"] for note in notes.json("note", "list", "--tag", "bug #12")["notes"]] == [["bug #12"]]


def test_a_damaged_claim_is_named_and_the_note_still_opens(notes):
    notes.add_note("a", "Mine")
    claim = notes.json("note", "update", "a", "-m", "Theirs", env=OTHER)["claim"]
    [file] = notes.path.glob("memory/claims/*")
    notes.edit(file, f'"on": "{claim["on"]}"', '"on": "soon"')

    assert notes.handover("note", "lint").refused_by == ["bad-note"]
    assert "no date" in notes.json("note", "confirm", "a")["error"]["message"]
    notes.note("update", "a", "--tag", "x")
    listing = notes.json("note", "list")
    [note], [finding] = listing["notes"], listing["findings"]
    assert note["description"] == "Mine"
    assert '"soon"' in notes.read(finding["path"]).split("\n")[finding["line"] - 1]


def test_a_week_at_the_end_of_the_calendar_is_not_due(notes):
    notes.write("memory/journal/9999-W53.md", "- Later\n")

    assert notes.json("note", "archive")["moves"] == []


def test_an_argument_that_is_not_utf8_is_refused(notes):
    notes.add_note("a")
    before = stored(notes)
    options = ("-m", "--text", "--tag", "--thread", "--expires", "--source")

    for words in (
        *(["update", "a", option, LATIN] for option in options),
        *(["list", option, LATIN] for option in ("--type", "--tag", "--thread")),
        *([verb, LATIN] for verb in ("show", "search", "journal", "archive", "purge", "confirm")),
        ["add", LATIN, "--type", "fact", "-m", "x"],
        ["add", "b", "--type", "fact", "-m", LATIN],
        ["reject", "a", LATIN],
        ["journal", "x", "--source", LATIN],
        ["merge", "a", "--into", LATIN],
        ["init", "--directory", LATIN],
    ):
        assert "not UTF-8" in notes.json("note", *words)["error"]["message"], words
    assert stored(notes) == before


def test_a_name_in_git_that_is_not_utf8_stops_a_command_before_it_writes(repo):
    def refused(*words):
        before = stored(repo)
        error = repo.json("note", *words, env={"GIT_AUTHOR_NAME": LATIN})["error"]
        return "in git is not UTF-8" in error["message"] and stored(repo) == before

    assert refused("init")
    repo.note("init")
    repo.write("memory/a.md", "A walrus")
    repo.write("memory/b.md", "B")
    repo.write("memory/journal/2020-01-06.md", "- Old\n")
    for words in ("add c --type fact -m x", "update a --pin", "journal x", "merge a --into b"):
        assert refused(*words.split()), words
    for words in ("archive a", "archive", "purge walrus --yes"):
        assert refused(*words.split()), words


def test_a_file_name_that_is_not_utf8_is_named_and_stops_nothing(notes):
    try:
        notes.write(f"memory/{LATIN}.md", "Text")
    except OSError:
        pytest.skip("this file system allows no such name")

    notes.add_note("a")

    assert [finding["message"] for finding in notes.json("note", "index")["findings"]] == [
        "its name is not UTF-8"
    ]


def test_a_purge_names_each_file_that_it_cannot_search(notes):
    notes.write("memory/latin.txt", "José".encode("latin-1"))
    notes.write("memory/wide.txt", "José".encode("utf-16-le"))
    notes.write("memory/clean.txt", "Nobody")
    notes.write("handovers/old.md", "José".encode("latin-1"))

    report = notes.json("note", "purge", "José", "--yes")

    unread = ["handovers/old.md", "memory/latin.txt", "memory/wide.txt"]
    assert [finding["path"] for finding in report["findings"] if finding["rule"] == "not-searched"] == unread
    assert report["remains"]["handovers"] + report["remains"]["files"] == unread


@pytest.mark.slow
@pytest.mark.parametrize("stem", ["x$(touch y)", "-x", "it's two words"])
def test_hints_work_when_pasted_whatever_the_name(notes, stem):
    def fixes():
        return {finding["rule"]: finding["fix"] for finding in notes.json("note", "lint")["findings"]}

    text = "Deploys need approval from two separate reviewers"
    fields = "owner: tester@example.com\npinned: 2020-01-01\nexpires: soon"
    notes.write(f"memory/{stem}.md", f"---\n{fields}\n---\n{text}\n")
    notes.write(f"memory/{stem}2.md", text)
    found = fixes()
    for rule in ("old-pin", "expired-note", "near-duplicate", "unindexed-note"):
        notes.paste(found[rule])
    assert fixes() == {}

    confirm = notes.note("update", "-m", "Theirs", "--", stem, env=OTHER).splitlines()[-1]
    notes.note("update", "-m", "Mine", "--", stem)
    notes.paste(notes.run("sh", "-c", confirm).hint)

    assert "Theirs" in notes.paste(notes.handover("note", "reject", "--", stem).hint).stdout
    assert "Merged into" in notes.paste(notes.handover("note", "archive", "--", f"{stem}2").hint).stdout
    assert not (notes.path / "y").exists()


@pytest.mark.slow
def test_hints_tell_two_notes_of_one_name_apart(notes):
    for folder in ("one", "two"):
        notes.write(f"memory/{folder}/a.md", f"---\nexpires: 2020-01-01\n---\n{folder}\n")
    notes.note("index")

    for finding in notes.json("note", "lint")["findings"]:
        notes.paste(finding["fix"])

    assert notes.slugs() == []


def test_the_hint_to_share_works_after_a_double_dash(notes):
    notes.add_note("me", type="user")

    notes.paste(notes.handover("note", "update", "--shared", "--", "me").hint)

    assert (notes.path / "memory/user_me.md").exists()
