"""Shared notes as a record: revisions, history, unlogged changes, and claims from two clones."""

import pytest
from harness import slow

from handover.notes.note import Note
from handover.notes.record import Record

OTHER = {"GIT_AUTHOR_NAME": "Other", "GIT_AUTHOR_EMAIL": "other@example.com"}
THIRD = {"GIT_AUTHOR_NAME": "Third", "GIT_AUTHOR_EMAIL": "third@example.com"}
PORT = "memory/fact_port.md"

pytestmark = pytest.mark.any_git


@pytest.fixture
def port(notes):
    notes.add_note("port", "Port 1", "--text", "On staging.")
    save(notes)
    return notes


def save(repo, **more):
    repo.commit_all(verify=False, **more).ok()
    return repo.head


def linted(repo):
    return [finding["rule"] for finding in repo.json("note", "lint")["findings"]]


def told(repo, slug="port"):
    return [
        (event["act"], event.get("who", "").partition(" ")[0], event.get("revision"), event["changes"])
        for event in repo.json("note", "history", slug)["events"]
    ]


@pytest.mark.parametrize(
    ("acts", "revision"),
    [
        ([], 1),
        (["add a.md", "claim 1 on a.md", "reject claim 1 by b on a.md", "update other.md"], 1),
        (
            [
                "add a.md",
                "update a.md",
                "update a.md",
                "confirm claim 1 by b on a.md",
                "merge b.md into a.md",
            ],
            5,
        ),
        (["update a.md", "add a.md"], 2),
        (["add a.md", "update a.md", "archive a.md to archive/a.md, sha256 0", "add a.md"], 1),
        ([f"update a.md, revision 2, text {text * 12}" for text in "001"], 3),
    ],
)
def test_a_revision_is_counted_from_the_log(acts, revision):
    log = "".join(f"- 2026-01-05T10:00:00+00:00 A <a@example.com>: {act}\n" for act in acts)

    assert Record(log).revision(Note("a.md")) == revision


def test_an_update_that_expects_an_older_revision_is_refused(port):
    assert port.json("note", "show", "port")["revision"] == 1
    assert port.json("note", "update", "port", "-m", "Port 2", "--expect", 1)["revision"] == 2
    save(port)

    for who in ({}, OTHER):
        late = port.handover("note", "update", "port", "-m", "Port 3", "--expect", 1, env=who)
        assert (late.refused_by, "revision 2, not 1; Tester" in late.stderr) == (["stale-revision"], True)

    assert port.git("status", "--porcelain") == ""
    assert "Port 2" in port.paste(late.hint).stdout


def test_history_tells_who_changed_what(port):
    port.note("update", "port", "-m", "Port 2", env=OTHER)
    port.note("confirm", "port")
    port.note("update", "port", "--tag", "infra")
    commit = save(port)
    port.edit(PORT, "On staging.", "On production.")
    save(port, env=THIRD | {"GIT_AUTHOR_DATE": "2099-01-01T00:00:00Z"})
    port.note("update", "port", "--source", "Ops", env=OTHER)

    added, *later = told(port)

    assert (added[:3], {"field": "description", "after": "Port 1"} in added[3]) == (
        ("add", "Tester", 1),
        True,
    )
    assert later == [
        ("confirm", "Tester", 2, [{"field": "description", "before": "Port 1", "after": "Port 2"}]),
        ("update", "Tester", 3, [{"field": "tags", "before": "", "after": "infra"}]),
        ("edit", "Third", None, [{"field": "text", "before": "On staging.", "after": "On production."}]),
        ("claim", "other@example.com", None, [{"field": "source", "after": "Ops"}]),
    ]
    shown = port.note("history", "port")
    assert f"by other@example.com  revision 2  {commit[:7]}\n    description: Port 1 -> Port 2" in shown


def test_an_edit_by_hand_is_not_put_down_to_the_update_beside_it(port):
    port.note("update", "port", "--text", "On trial.")
    port.edit(PORT, "On trial.", "Forged.")

    assert [(act, changes) for act, _, _, changes in told(port)[1:]] == [
        ("update", [{"field": "text"}]),
        ("edit", [{"field": "text", "before": "On staging.", "after": "Forged."}]),
    ]


@pytest.mark.slow
def test_an_archived_note_keeps_its_history_and_its_claims_from_a_new_one(port):
    port.note("update", "port", "-m", "Port 2")
    port.note("update", "port", "-m", "Claimed", env=OTHER)
    [move] = port.json("note", "archive", "port")["moves"]
    port.add_note("port", "Another")

    old, new = (port.json("note", "show", name) for name in (move["target"], "port"))

    assert [(note["revision"], len(note["claims"])) for note in (old, new)] == [(2, 1), (1, 0)]
    assert [event[0] for event in told(port, move["target"])] == ["add", "update", "archive"]


@pytest.mark.slow
def test_what_a_purge_took_out_is_in_no_history_and_no_finding(port):
    port.note("update", "port", "--text", "Ask Zyx.")
    save(port)

    port.note("purge", "Zyx", "--yes")

    assert ("Zyx" in port.note("history", "port"), linted(port)) == (False, [])
    save(port)
    assert "Zyx" not in port.note("history", "port")


@pytest.mark.parametrize("terms", [["port"], ["staging", "Port 1"]])
@pytest.mark.slow
def test_a_purge_is_not_told_as_an_edit_by_hand(port, terms):
    for term in terms:
        port.note("purge", term, "--yes")
        save(port)

    [slug] = port.slugs()

    assert [event[0] for event in told(port, slug)] == ["add"]


@pytest.mark.slow
def test_a_note_inherits_no_edits_from_an_archived_one_of_its_name(port):
    port.note("archive", "port")
    port.add_note("port", "Another")
    before = told(port)
    save(port)

    [(act, _, _, changes)] = told(port)

    assert (act, changes[0], before) == ("add", {"field": "description", "after": "Another"}, told(port))


@pytest.mark.parametrize("logged", [True, *slow(False)])
def test_lint_reports_an_owned_note_that_changed_with_no_line_in_the_log(port, logged):
    path = PORT if logged else "memory/by-hand.md"
    port.write("memory/by-hand.md", "---\nowner: tester@example.com\n---\nFirst line.\n\nOn staging.\n")
    port.write("memory/nobodys.md", "Anyone may edit this.\n")
    port.note("index")
    save(port)
    port.edit("memory/nobodys.md", "edit", "change")
    port.edit(path, "On staging.", "On\nstaging.")
    assert linted(port) == []

    port.edit(path, "staging", "production")

    assert linted(port) == ["unlogged-change"]
    save(port)
    port.paste(port.handover("note", "lint").hint)
    assert linted(port) == []


@pytest.mark.slow
def test_claims_from_two_clones_merge_with_no_merge_driver(port):
    port.git("rm", "-q", "memory/.gitattributes")
    save(port)
    other = port.clone("other", install=False)
    for repo, who in ((port, OTHER), (other, THIRD)):
        for _ in range(2):
            repo.note("update", "port", "-m", f"Port of {who['GIT_AUTHOR_NAME']}", env=who)
        save(repo)

    port.git("pull", "--no-rebase", "--no-edit", str(other.path), "main")

    assert not (port.path / "memory/.gitattributes").exists()
    [note] = port.json("note", "list")["notes"]
    ids = {claim["by"]: claim["id"] for claim in note["claims"]}
    assert (len(note["claims"]), "Port of Third" in port.note("show", "port")) == (2, True)
    port.note("confirm", "port", ids["third@example.com"])
    port.note("reject", "port", ids["other@example.com"])
    port.commit_all().ok()
    assert (port.git("ls-files", "memory/claims"), linted(port)) == ("", [])


def test_lint_names_a_claim_that_is_damaged_or_has_lost_its_note(port):
    port.note("update", "port", "-m", "Port 2", env=OTHER)
    [claim] = port.path.glob("memory/claims/*")
    port.write("memory/claims/gone.claim-1.md", claim.read_text())
    claim.write_text("Only prose.\n")

    assert linted(port) == ["bad-note", "stray-claim"]
