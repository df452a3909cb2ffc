"""A purged term doesn't come back unnoticed."""

import pytest
from formatters import reformat
from harness import slow

from handover.chain.notes.purged_terms import pattern_of, terms_blanked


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
        (r"It is hun\*ter2.", ["hun*ter2"]),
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


@pytest.mark.any_git
@pytest.mark.parametrize(
    ("term", "written"),
    [
        ("hun*ter_[2]", r"hun\*ter\_\[2\]"),
        ("_token", r"\_token"),
        ("__init__", "**init**"),
        (r"CORP\j*s", r"CORP\\j\*s"),
        ("Jo Zyx", r"jo\_zyx"),
        ("Ren\u00e9e", "Rene\u0301e"),
        ("Rene\u0301e", "Ren\u00e9e"),
        ("王小明", "王\n> 小~~\r\n~~明"),
    ],
)
def test_a_term_is_found_however_a_file_spells_it(term, written):
    assert pattern_of(term).sub("(purged)", f"Ask {written} now") == "Ask (purged) now"


@pytest.mark.any_git
def test_a_purge_leaves_a_claim_readable_after_a_backslash(notes):
    notes.add_note("login")
    notes.note("update", "login", "-m", r"Use \*ter2", env={"GIT_AUTHOR_EMAIL": "other@example.com"})

    notes.note("purge", "*ter2", "--yes")

    assert notes.json("note", "show", "login")["claims"][0]["text"] == "description: Use (purged)"


@pytest.mark.slow
@pytest.mark.any_git
@pytest.mark.parametrize("formatter", ["prettier", "mdformat"])
def test_a_purge_finds_what_a_formatter_has_escaped(notes, formatter):
    terms = ("hun*ter_[2]", "tok_en__x_", "__token__")
    notes.add_note("login", "Login", "--text", "\n\n".join(f"It is {term}" for term in terms))
    reformat(notes, formatter)

    for term in terms:
        notes.note("purge", term, "--yes")

    assert notes.json("note", "show", "login")["text"].split() == ["It", "is", "(purged)"] * 3
