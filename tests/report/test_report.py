"""What the report says of each thread. How the page behaves is in `test_report_browser.py`."""

import datetime
import html
import re

import pytest
from harness import message
from shop import day, write_history

from handover.report.timeline import Axis

pytestmark = pytest.mark.usefixtures("quick_setup")


def words(markup):
    return " ".join(html.unescape(re.sub("<[^>]*>", "", markup)).split())


def read(repo):
    """The page's header, and each thread's row and story by its key."""
    page = repo.handover("report", "-o", "-").ok().stdout
    lanes = re.findall(r'<summary id="thread-(.*?)">(.*?)</summary>(.*?)</details>', page, re.DOTALL)
    rows, stories = ({lane[0]: words(lane[part]) for lane in lanes} for part in (1, 2))
    return words(re.search("<header>.*</header>", page, re.DOTALL)[0]), rows, stories


def test_a_row_has_the_owner_the_authors_and_the_dates(repo):
    _, rows, stories = read(write_history(repo))

    assert rows["vat-rates"] == (
        "vat-rates overdue Invoices are done. Credit notes are left. owner payments "
        f"by lead, backend-agent, payments-dev age 74d idle 14d due {day(-4)}"
    )
    assert rows["gift-cards"] == (
        "gift-cards closed They are live in every country. Was: They can be bought, but not yet spent. "
        "owner payments "
        f"by payments-dev, lead closed {day(-3)} by lead"
    )
    assert f"{day(-28)} updated due {day(-4)} (was {day(-25)}) lead" in stories["vat-rates"]
    assert "Holds back release-2" in stories["vat-rates"]
    assert "Waits for vat-rates" in stories["release-2"]


def test_badges(repo):
    items = {
        "late": f"due {day(-1)}",
        "today": f"due {day(0)}",
        "week": f"due {day(7)}",
        "later": f"due {day(8)}",
        "asleep": f"until {day(1)}",
        "awake": f"until {day(0)}",
        "outside": "waiting, priority low",
        "next": "after late",
        "free": "after done",
        "ending": "owner ops",
    }
    repo.write_handover(
        open={key: f" ({item}): Text." for key, item in items.items()}, closed={"done": "Text."}
    )
    repo.commit_all(verify=False).ok()
    repo.commit(message().replace("Thread: none", "Closes-Thread: ending"), verify=False).ok()

    badges = {key: row[len(key) : row.index("Text.")].strip() for key, row in read(repo)[1].items()}

    assert {key: badge for key, badge in badges.items() if badge} == {
        "late": "overdue",
        "today": "due soon",
        "week": "due soon",
        "asleep": "held",
        "outside": "held low priority",
        "next": "held",
        "ending": "held closing",
        "done": "closed",
    }


def test_a_draft_is_marked_until_it_is_committed(repo):
    repo.hand_over(open={"same": "Text.", "other": "Old."})
    draft = repo.hand_over(open={"other": "New."}, commit=False)
    repo.git("add", "-A")

    header, rows, stories = read(repo)

    assert f"the draft {draft}" in header
    assert [key for key, row in rows.items() if "draft" in row] == ["other"]
    assert "updated New. draft" in stories["other"]
    repo.commit(verify=False).ok()
    assert "draft" not in str(read(repo))


@pytest.mark.parametrize("date", ["0001-01-01", "9999-12-31"])
def test_a_mistyped_closing_date_does_not_stop_the_page(repo, date):
    repo.edit(repo.file_of(repo.write_handover(closed={"a": "Done."})), "2026-01-05", date)

    assert "Done." in repo.handover("report", "-o", "-", env={"TZ": "Pacific/Kiritimati"}).ok().stdout


@pytest.mark.parametrize(
    ("days", "labels"),
    [
        (0.5, "03:00 06:00 09:00"),
        (9, "3 Mar 5 Mar 7 Mar 9 Mar"),
        (150, "Nov Dec 2027 Feb"),
        (1500, "2024 2025 2026"),
    ],
)
def test_the_axis_is_labelled_at_round_moments(days, labels):
    now = datetime.datetime(2027, 3, 10, 12).timestamp()

    assert " ".join(label for _, label in Axis([now - days * 86400], now).ticks) == labels


def test_a_release_shows_its_progress_and_each_piece_even_an_indirect_one(repo):
    repo.hand_over(open=dict.fromkeys(["api", "schema", "docs"], "To do."))
    repo.handover("update", "api", "--after", "schema").ok()
    repo.handover("update", "schema", "--owner", "kim", "--tried", "One table.").ok()
    repo.handover("open", "release", "Ship it.", "--after", "api", "--after", "docs", "--waiting").ok()
    repo.hand_over()
    repo.commit(message("docs") + "Closes-Thread: docs\n").ok()
    repo.switch("-c", "tables")
    repo.work("schema")
    repo.switch("main")

    _, rows, stories = read(repo)

    assert "Held: after api; waiting Progress: 1 of 3 done" in rows["release"]
    assert "schema open owner kim, on tables" in stories["release"]
    assert "docs closing" in stories["release"]
    assert "Tried: One table." in rows["schema"]


def test_a_stale_pushed_branch_and_its_own_threads_are_shown(repo, server):
    long_ago = dict.fromkeys(["GIT_AUTHOR_DATE", "GIT_COMMITTER_DATE"], "2020-01-01T00:00Z")
    repo.hand_over(open={"known": "To do."})
    repo.switch("-c", "old")
    for key in ("known", "unknown"):
        repo.work(key, f"work: begin {key}", env=long_ago)
    repo.git("push", "-q", "origin", "old")
    repo.switch("main")
    repo.git("branch", "-D", "old")

    assert "Elsewhere: on origin/old, by Tester, 1 commit" in read(repo)[1]["known"]
    assert "Only on other branchesunknownon origin/old" in words(repo.handover("report", "-o", "-").stdout)


def test_a_thread_is_opened_and_last_advanced_by_the_commit_that_named_it(repo):
    repo.work("a", env={"GIT_AUTHOR_NAME": "Worker", "GIT_AUTHOR_DATE": f"{day(-9)}T00:00Z"})
    repo.hand_over()

    assert "by Worker age 9d idle 9d" in read(repo)[1]["a"]
