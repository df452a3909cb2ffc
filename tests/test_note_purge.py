"""A purged term doesn't come back unnoticed."""

import pytest
from harness import slow

from handover.chain.purged_terms import pattern_of, terms_blanked


@pytest.fixture
def forked(notes):
    """The term is purged on main, and written once more on `old`, which is from before that."""
    notes.add_note("ask-jo-zyx", "Ask Jo Zyx")
    notes.commit_all(verify=False).ok()
    notes.switch("-c", "old")
    notes.add_note("lunch", "Lunch", "--text", "With JO ZYX.")
    notes.commit_all(verify=False).ok()
    notes.switch("main")
    return notes


def purge_and_commit(repo, purger=None):
    (purger or repo).note("purge", "Jo Zyx", "--yes")
    assert repo.commit_all().ok().warned_by == []


def holders(repo):
    return repo.run("git", "grep", "-il", "zyx", "HEAD").stdout.split()


def test_a_merge_that_brings_the_term_back_is_noticed_and_mended(forked):
    purge_and_commit(forked)

    merged = forked.run("git", "merge", "--no-edit", "old").ok()

    assert (merged.warned_by, "zyx" in merged.stderr.lower()) == (["purged-term"], False)
    for command in ("status", "boot", "note lint"):
        assert "purged term is back" in forked.handover(*command.split()).output
    forked.paste(merged.hint)
    assert forked.commit_all().ok().warned_by == holders(forked) == []
    assert forked.read("memory/log.md").count("add fact_ask-") == 1
    assert forked.json("note", "lint")["findings"] == []


@pytest.mark.slow
@pytest.mark.parametrize(
    "joining", ["git merge --squash old && git commit -nm x", "git switch old && git rebase main"]
)
def test_any_clone_notices_even_a_purge_by_the_release(forked, release, joining):
    purge_and_commit(forked, release.on(forked))
    forked.paste(joining)

    assert forked.clone("clone", install=False).handover("check").ok().warned_by == ["purged-term"]


@pytest.mark.parametrize(("level", "refusal"), slow(("error", ["purged-term"]), ("off", [])))
def test_a_project_may_refuse_the_merge_or_allow_the_term(forked, level, refusal):
    forked.configure(forked.read(".handover.yaml") + f"rules:\n  purged-term: {level}\n")
    purge_and_commit(forked)

    merged = forked.run("git", "merge", "--no-edit", "old")

    assert (merged.refused_by, merged.warned_by) == (refusal, [])
    if refusal:
        forked.paste(merged.hint)
        forked.commit_all().ok()
        assert holders(forked) == []


@pytest.mark.any_git
@pytest.mark.parametrize(
    ("before", "terms"),
    [
        ("Only Jo\nZyx knows", ["Jo Zyx"]),
        ("Jo Zyx", ["Jo Zyx"]),
        ("By Jo Zyx Jo Zyx\nJo Zyx", ["Jo Zyx"]),
        ("Jo Zyx, Jo Zyx and (purged)", ["Jo Zyx"]),
        ("(purged) met Jo Zyx", ["Jo Zyx"]),
        ("name: ask-jo-zyx", ["jo zyx"]),
        ("[a](Jo%20Zyx.md)", ["Jo Zyx"]),
        ("tags: Acme\ntags: Jo Zyx of Acme\nJo Zyx left", ["Jo Zyx", "Acme"]),
        ("Acme and Jo Zyx", ["Acme", "Jo Zyx"]),
        ("Acme hired Jo Zyx", ["Acme", "Jo Zyx"]),
        ("서버를 켠다", ["서버를"]),
    ],
)
def test_the_terms_are_read_back_from_the_change(before, terms):
    after = pattern_of(*terms).sub("(purged)", before)

    found = terms_blanked(f"{before}\nAn edit in the same commit", f"{after}\nA new line")

    assert sorted(found) == sorted(terms)


@pytest.mark.any_git
def test_a_purge_keeps_line_ends_and_numbers_names_that_collide(notes):
    for name in ("acme", "ACME", "Acme"):
        notes.write(f"memory/{name}.md", f"About {name}\r\n[next](./acme.md)\r\n")

    notes.note("purge", "acme", "--yes")

    files = {path.name: path.read_bytes() for path in notes.path.glob("memory/purged*")}
    text = b"About (purged)\r\n[next](./purged3.md)\r\n"
    assert files == dict.fromkeys(("purged.md", "purged2.md", "purged3.md"), text)
