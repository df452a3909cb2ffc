"""Notes pass prettier, and read the same after any formatter."""

import pytest
from formatters import FORMATTERS, prettier, reformat

from handover.base.formatting import gist

pytestmark = pytest.mark.any_git

OTHER = {"GIT_AUTHOR_NAME": "bot[x] the_second", "GIT_AUTHOR_EMAIL": "an_other@example.com"}
DESCRIPTION = 'Staging listens on 8443: see #12, or ask "ops" at a_b@example.com, who know more than 1. of it'
TAGS = (
    "infra, a tag that is so long that it has to be wrapped by any formatter which wraps at all at any width"
)


@pytest.fixture
def written(notes):
    notes.add_note("port", DESCRIPTION, "--text", "One line.\nAnd a second, which is longer.", "--tag", TAGS)
    notes.add_note("a_b", "서버를 다시 시작하기 전에 반드시 확인할 것이 있다", "--pin", type="feedback")
    notes.add_note(
        "rule", "---", "--tag", "a b c d e f g h i j k l m n o p q r s t, u", "--source", "It's so"
    )
    for slug in ("old", "twin"):
        notes.add_note(slug, f"The {slug} one", type="reflection")
    notes.note("journal", "Staging was down for an hour, and nobody knew why")
    notes.note("update", "a_b", "--text", "Check the disk first.")
    notes.note("update", "port", "-m", "Not so", env=OTHER)
    notes.note("reject", "port")
    notes.note("update", "port", "-m", "Staging listens on 9443 since the move", env=OTHER)
    notes.note("archive", "old")
    notes.note("merge", "twin", "--into", "rule")
    notes.commit_all(verify=False).ok()
    return notes


def reading(repo):
    notes = [note | {"text": gist(note["text"])} for note in repo.json("note", "list", "--all")["notes"]]
    events = repo.json("note", "history", "a_b")["events"]
    return notes, [(event["act"], event["revision"]) for event in events], repo.json("note", "lint")


@pytest.mark.slow
def test_all_of_it_is_written_as_prettier_has_it(written):
    written.write("memory/journal/2020-01-06.md", "- 2020-01-06T10:00:00+00:00 (Tester) Long ago\n")
    written.write("memory/MEMORY.md", written.read("memory/MEMORY.md") + "My own line.\n")
    for _ in range(2):
        written.note("archive")

    prettier(written, "--check", ".").ok()


@pytest.mark.slow
@pytest.mark.parametrize("formatter", FORMATTERS[1:])
def test_notes_read_the_same_after_a_formatter(written, formatter):
    before, index = reading(written), written.read("memory/MEMORY.md")

    reformat(written, formatter)

    assert reading(written) == before
    assert written.commit_all().ok().warned_by == []
    written.note("index")
    assert written.read("memory/MEMORY.md") == index
    written.note("confirm", "port")
    assert "nconfirmed" not in written.note("show", "port")
    assert written.json("note", "lint")["findings"] == []


@pytest.mark.slow
@pytest.mark.parametrize("formatter", ["prettier-wrapping", "mdformat-wrapping"])
def test_a_wrapped_log_still_may_not_lose_a_word_and_one_mend_restores_it(written, formatter):
    written.write(
        "memory/log.md", "A person's own words, too many for one line.\n\n" + written.read("memory/log.md")
    )
    written.commit_all(verify=False).ok()
    reformat(written, formatter)
    written.commit_all().ok()
    written.edit("memory/log.md", "fact_port.md", "fact_sport.md")

    refused = written.commit_all()

    assert refused.refused_by == ["rewritten-log"]
    written.paste(refused.hint)
    reformat(written, formatter)
    assert written.commit_all().ok().warned_by == []


def test_front_matter_that_mdformat_destroyed_is_refused_and_restored(notes):
    notes.add_note("port", "Port 1")
    notes.commit_all().ok()
    notes.add_note("new", "Never committed", "--tag", TAGS)

    reformat(notes, "plain-mdformat")

    assert notes.handover("note", "lint").stdout.count("error[bad-note]: mdformat") == 2
    assert notes.handover("note", "update", "port", "-m", "Port 2").code == 2
    assert notes.commit_all().stderr.count("error[flattened-note]") == 2
    notes.git("rm", "-qf", "memory/fact_new.md")
    notes.paste(notes.commit_all().hint)
    notes.commit_all().ok()
    assert notes.json("note", "show", "port")["owner"] == "tester@example.com"
