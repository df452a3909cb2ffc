"""What `thread`, `graph` and `report` show beside the entries and commits."""

import pytest
from harness import slow

import handover.graph

pytestmark = pytest.mark.usefixtures("quick_setup")


def test_the_notes_that_name_a_thread(notes):
    notes.handover("open", "port", "Move it.").ok()
    notes.add_note("staging", "It listens on 8443.", "--thread", "port")
    notes.add_note("other")

    assert notes.json("thread", "port")["notes"] == [
        {"path": "memory/fact_staging.md", "description": "It listens on 8443."}
    ]
    assert "memory/fact_staging.md  It listens on 8443." in notes.handover("thread", "port").stdout


@pytest.mark.parametrize("zone", ["UTC", *slow("NZDT-13", "HST10")])
def test_a_closing_has_its_entrys_date(repo, zone):
    name = repo.write_handover(closed={"old": "Done."}, date="2026-03-01T12:00:00+00:00")
    repo.commit_all(verify=False).ok()

    assert "2026-01-05  closed" in repo.handover("thread", "old", env={"TZ": zone}).stdout
    assert "closed 2026-01-05" in repo.handover("graph", "old", env={"TZ": zone}).stdout
    assert "<time>2026-01-05</time>" in repo.handover("report", "-o", "-", env={"TZ": zone}).stdout
    assert handover.graph.load(repo.path, ["old"]).nodes[f"handover:{name}"]["date"].startswith("2026-03-01")


def test_items_and_an_unwritten_change_are_shown(repo):
    repo.write_handover(open={"a": " (size <L>): At first."})
    repo.commit_all(verify=False).ok()
    repo.handover("update", "a", "Now this.", "--owner", "kim").ok()

    told = repo.handover("thread", "a").stdout
    assert "a is open, size <L>, owner kim, with an unwritten change" in told
    assert "updated   Now this.  (unwritten)" in told
    assert handover.graph.story(handover.graph.load(repo.path), "a") == repo.json("thread", "a")["events"]
    assert "open, unwritten, size <L>, owner kim" in repo.handover("graph", "a", "--format", "dot").stdout
    assert '"Unwritten changes<br/>updated#58; a"]\n  n0 --> n1' in repo.handover("graph").stdout
    page = repo.handover("report", "-o", "-").stdout
    assert ">unwritten</span>" in page
    assert "size &lt;L&gt;</span>, owner kim" in page


def test_both_ends_of_a_fold_link_to_each_other(repo):
    repo.hand_over(open={"old": "Work."})
    repo.handover("close", "old", "--into", "new").ok()
    assert repo.json("thread", "old")["folded_into"] == ["new"]
    repo.hand_over()

    assert "Folded into `new`: handover thread new" in repo.handover("thread", "old").stdout
    assert "Takes over from `old`: handover thread old" in repo.handover("thread", "new").stdout
