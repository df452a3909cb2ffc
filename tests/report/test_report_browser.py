"""The report, used as a lead would use it, in Chromium and in Firefox."""

import re
import shutil
import subprocess
from itertools import pairwise
from pathlib import Path
from urllib.parse import quote, urlsplit
from urllib.request import url2pathname

import pytest
import shop as shop_history
from browsers import DESKTOP, PHONE, Chromium, Firefox
from harness import message, need
from selenium.webdriver import Keys
from shop import day

pytestmark = [pytest.mark.slow, pytest.mark.any_git]

# For the page's own logic, in which browsers don't differ.
in_one_browser = pytest.mark.parametrize("browser", [Chromium], indirect=True)

MARKUP = "</script></select>\"'><img src=x onerror=alert`1`> &amp; $style"
UNFINISHED = ["vat-rates", "csv-export", "flaky-ci", "search-index", "rate-limits", "release-2"]
CLOSED = ["gift-cards", "token-refresh"]


@pytest.fixture(scope="module", params=[Chromium, Firefox])
def browser(request):
    with request.param() as started:
        yield started


@pytest.fixture
def page(browser):
    yield browser
    assert browser.complaints == []


def report_of(repo):
    path = repo.path.parent / "report.html"
    repo.handover("report", "-o", path).ok()
    return path.as_uri()


@pytest.fixture(scope="module")
def new_repo(repo_template, tmp_path_factory):
    return lambda name: repo_template.copy(tmp_path_factory.mktemp("report") / name)


@pytest.fixture(scope="module")
def shop(new_repo):
    return report_of(shop_history.write_history(new_repo("shop")))


@pytest.fixture(scope="module")
def crowded(new_repo):
    """1,000 threads. The last by key is the one that all others mention, and `key-500` has a long story."""
    repo = new_repo("crowded")
    entries = {f"key-{number:03}": "It needs the zoo." for number in range(997)}
    entries |= {"late": " (due 2020-01-01): It needs the zoo.", "zoo": "Animals.", "a-zoo-map": "Paths."}
    repo.write_handover(open=entries)
    repo.commit_all(verify=False).ok()
    repo.commit(message("key-500").replace("needed.", "needed." + "\nA line." * 80), verify=False).ok()
    return report_of(repo)


@pytest.fixture(scope="module")
def marked_up(new_repo):
    repo = new_repo("<img src=x>")
    repo.git("config", "user.name", 'A &amp; "B" \'C')
    repo.write_handover(open={"a": f" (owner {MARKUP}, tag {MARKUP}): {MARKUP}", "b": "Plain."})
    repo.write("code", "x")
    repo.commit_all(f"x: {MARKUP}\n\n{MARKUP}\n\nThread: a\n", verify=False).ok()
    return report_of(repo)


def keys(page):
    return page.texts(".lane .name b")


def stories(page):
    return page.texts(".lane[open] .name b")


def address(page):
    return page.run("return location.hash")


def scrolled(page):
    return page.run("return scrollY")


def test_the_first_screen_says_what_needs_attention_and_what_changed(page, shop):
    page.open(shop)

    assert page.texts("#overview section") == [
        "3 need attention 1 overdue 1 due soon 1 stale",
        f"4 changed since {day(-7)} 1 opened 2 advanced 1 closed",
        "8 threads in all 5 open 1 pending 2 closed",
    ]
    assert keys(page) == UNFINISHED + CLOSED
    assert page.texts(".aside:not(:empty)") == [
        f"Changed: due {day(5)} (was {day(-2)}), 1 commit",
        "Changed: 1 commit",
        "New: 1 commit",
        "Changed: closed",
    ]
    assert page.is_in_sight("#thread-flaky-ci")
    assert page.run("return performance.getEntriesByType('resource')") == []


@in_one_browser
def test_each_count_leads_to_that_many_threads(page, shop):
    page.open(f"{shop}#owner=payments")
    found = {}

    for link in page.driver.find_elements("css selector", "#overview a"):
        number, word = link.text.split()[:2]
        link.click()
        page.settle()
        found[word] = keys(page)
        assert len(found[word]) == int(number), word

    assert (found["needs"], found["changed"], found["stale"]) == (["vat-rates"], ["gift-cards"], [])


@in_one_browser
def test_what_someone_finished_in_a_month_and_no_link_clears_its_dates(page, shop):
    dates = f"since={day(-30)}&until={day(-2)}"
    page.open(f"{shop}#{dates}")
    page.choose("closer", "lead")
    page.click("[data-news=finished]")
    assert keys(page) == ["gift-cards"]

    page.open(f"{shop}#since={day(-90)}&until={day(-4)}&state=finished")
    assert "gift-cards" not in keys(page)
    page.open(f"{shop}#{dates}&thread-vat-rates")
    for link in (
        "[data-key=vat-rates] .permalink",
        "[data-state=closed]",
        "#news h2 a",
    ):
        page.click(link)
        assert dates in address(page), link


def test_the_focus_is_where_it_was_after_back(page, shop):
    page.open(f"{shop}#thread-vat-rates")
    link = "[data-key=vat-rates] [href='#thread-release-2']"
    page.run("document.querySelector(arguments[0]).focus()", link)
    page.press(Keys.ENTER)
    assert stories(page) == ["release-2"]

    page.go("back")

    assert page.run("return document.activeElement.matches(arguments[0])", link)


@in_one_browser
def test_sorting(page, shop):
    orders = {
        "age": "flaky-ci search-index vat-rates release-2 csv-export rate-limits",
        "idle time": "flaky-ci release-2 vat-rates csv-export rate-limits search-index",
        "due date": "vat-rates csv-export release-2 flaky-ci rate-limits search-index",
    }
    page.open(shop)

    for name, order in orders.items():
        page.choose("sort", name)
        assert keys(page) == order.split() + CLOSED
    page.click("#heads .cell-age")
    assert (keys(page)[:6], address(page)) == (orders["age"].split(), "#sort=age")
    page.choose("sort", "latest change")
    assert keys(page)[:4] == ["search-index", "rate-limits", "csv-export", "gift-cards"]


@in_one_browser
def test_filters_narrow_each_other(page, shop):
    page.open(shop)

    page.choose("owner", "no owner")
    assert keys(page) == ["rate-limits"]
    page.choose("owner", "payments")
    assert keys(page) == ["vat-rates", "gift-cards"]
    page.choose("state", "unfinished")
    assert keys(page) == ["vat-rates"]
    page.choose("state", "stale")
    assert (keys(page), page.texts("#no-match h2")) == ([], ["No thread matches"])
    page.click("#no-match a")
    assert (keys(page), page.texts("#no-match")) == (UNFINISHED + CLOSED, [])


def test_changed_since_includes_its_day_and_leaves_out_what_was_only_carried(page, shop):
    year, month, date = day(-2).split("-")
    page.open(shop).run("document.forms[0].since.focus()")
    page.press(month + date + year)

    assert (keys(page), address(page)) == (["search-index", "rate-limits"], f"#since={day(-2)}")

    page.open(f"{shop}#since={day(-6)}&thread-csv-export")
    assert keys(page) == ["csv-export", "search-index", "rate-limits", "gift-cards"]
    assert page.texts("li[data-new] > b") == ["commit", "updated"]


@in_one_browser
def test_search_reads_what_people_wrote_and_not_the_labels(page, shop):
    page.open(shop)

    for words, expected in {
        "open": [],
        "carried": [],
        "overdue": [],
        "owner": [],
        "data-dev": ["csv-export"],
        "COMMAS export": ["csv-export"],
    }.items():
        page.run("location.hash = arguments[0]", f"q={words}")
        page.settle()
        assert keys(page) == expected, words
    assert page.texts(".aside") == ["Addresses hold commas and newlines."]


def test_reload_back_and_forward_restore_the_screen(page, shop):
    page.open(shop).press("/", "rate")
    page.choose("sort", "key")
    page.click("#thread-vat-rates .track")
    screen = (["rate-limits", "vat-rates"], ["vat-rates"])
    assert address(page) == "#q=rate&sort=key&thread-vat-rates"

    page.reload()
    assert (keys(page), stories(page), page.find("[name=q]").get_property("value")) == (*screen, "rate")
    page.click("[data-key=vat-rates] [href='#thread-release-2']")
    assert (len(keys(page)), stories(page)) == (8, ["release-2"])
    page.go("back")
    assert (keys(page), stories(page)) == screen
    for _ in ("the story", "the order", "all of the typing"):
        page.go("back")
    assert (keys(page), stories(page), address(page)) == (UNFINISHED + CLOSED, [], "")
    page.go("forward")
    assert address(page) == "#q=rate"


@in_one_browser
def test_an_old_link_shows_its_story_and_says_what_it_could_not(page, shop):
    page.open(f"{shop}#state=open&owner=gone&since=monday&thread-Gift-Cards&thread-lost")

    assert stories(page) == ["gift-cards"]
    assert page.texts("#shown, #notice") == [
        "5 of 8 threads: open, and 1 that the link opened. Sorted by urgency.",
        "The link names what this report lacks: owner “gone”, date “monday”, thread “lost”.",
    ]


def test_text_stays_text_in_threads_and_in_the_address(page, marked_up):
    text = quote(MARKUP)
    page.open(f"{marked_up}#q={text}&owner={text}&state={text}&sort=constructor&thread-{text}&thread-a&%")

    assert (keys(page), page.texts("h1")) == (["a"], ["Threads of <img src=x>"])
    for place in (".text", ".lane .cell-owner", ".facts", "li.commit p", "li.opened", "#shown", "#totals"):
        assert MARKUP in page.texts(place)[0], place
    assert MARKUP[:50] in page.texts("#notice")[0]
    assert 'A &amp; "B" \'C' in page.texts(".cell-by")[0]
    assert page.run("return [document.images.length, document.scripts.length]") == [0, 1]


def test_among_1000_threads_a_match_on_the_key_comes_first_and_into_sight(page, crowded):
    page.open(crowded).run("scrollTo(0, 20000)")
    assert page.texts("#shown") == ["1000 threads. Sorted by urgency."]

    page.press("/", "zoo")

    assert keys(page)[:3] == ["zoo", "a-zoo-map", "late"]
    assert page.is_in_sight("#thread-zoo")


def test_among_1000_threads_a_link_leads_to_its_story_and_arrows_scroll_through_it(page, crowded):
    def focused():
        return page.run("return document.activeElement.id")

    page.open(f"{crowded}#thread-key-500")
    start = scrolled(page)
    assert page.is_in_sight("#thread-key-500")

    for _ in range(3):
        page.press("ARROW_DOWN")
    page.settle()
    place = scrolled(page)
    assert focused() == "thread-key-500"
    assert place > start + 100
    page.reload()
    assert scrolled(page) == pytest.approx(place, abs=2)
    page.press("/", "997")
    page.go("back")
    assert (stories(page), scrolled(page)) == (["key-500"], pytest.approx(place, abs=2))


def test_the_arrows_show_all_of_a_story_before_they_leave_it(page, shop):
    def sights_until_focus_moves(key, selector):
        row, sights = page.driver.switch_to.active_element, []
        while page.driver.switch_to.active_element == row and len(sights) < 20:
            sights.append(page.is_in_sight(f"[data-key=vat-rates] {selector}"))
            page.press(key)
        return sights[0], sights[-1]

    page.open(shop, (1280, 520)).press("/", "ARROW_DOWN", "ENTER")

    assert sights_until_focus_moves("ARROW_DOWN", "li:last-child") == (False, True)
    assert page.driver.switch_to.active_element == page.find("#thread-csv-export")
    page.run("scrollBy(0, 200)")
    assert sights_until_focus_moves("ARROW_UP", "li:first-child") == (False, True)
    assert page.driver.switch_to.active_element == page.find("#thread-vat-rates")


def test_on_a_phone_the_axis_stays_and_a_count_brings_its_threads_into_sight(page, shop):
    page.open(shop, PHONE).click("#news a")
    assert page.is_in_sight("#thread-search-index")

    page.open(f"{shop}#thread-vat-rates", PHONE).run("scrollBy(0, 400)")
    assert page.is_in_sight("#axis")
    assert page.run("return document.documentElement.scrollWidth") <= PHONE[0]


@in_one_browser
@pytest.mark.parametrize("size", [DESKTOP, PHONE])
def test_the_axis_lines_up_with_every_track(page, shop, size):
    page.open(shop, size)

    for key in ("vat-rates", "release-2"):
        axis, track = page.box("#axis"), page.box(f"[data-key={key}] svg")
        assert (axis["left"], axis["right"]) == pytest.approx((track["left"], track["right"]), abs=1)


@in_one_browser
def test_in_a_narrow_window_the_labels_of_the_axis_keep_apart(page, shop):
    page.open(shop, (220, 600))

    boxes = page.run(
        "return [...document.querySelectorAll('#axis text')]"
        ".filter(one => one.checkVisibility({opacityProperty: true}))"
        ".map(one => one.getBoundingClientRect().toJSON())"
    )
    assert len(boxes) > 1
    assert all(one["right"] + 4 <= other["left"] for one, other in pairwise(boxes))


@in_one_browser
def test_without_its_script_the_page_shows_the_stories_and_no_dead_controls(page, shop, tmp_path):
    markup = Path(url2pathname(urlsplit(shop).path)).read_text()
    (path := tmp_path / "bare.html").write_text(markup[: markup.index("<script>")])

    page.open(path.as_uri()).click("#thread-csv-export")

    assert (len(keys(page)), page.texts("#overview, form")) == (8, [])
    assert "Addresses hold commas" in page.texts(".story")[0]


def hide(page, selector):
    page.run("document.querySelectorAll(arguments[0]).forEach(one => one.remove())", selector)


def test_forced_colours_keep_every_mark(page, shop):
    page.open(f"{shop}#q=gift", dark=True, forced_colours=True)
    assert page.run("return matchMedia('(forced-colors: active)').matches")
    pictures = [page.find(".lane").screenshot_as_png]

    for mark in ("closed", "entry", "commit", "carried", "life"):
        hide(page, f".is-{mark}")
        pictures.append(page.find(".lane").screenshot_as_png)

    assert len(set(pictures)) == 6


def poppler(program, pdf, *words):
    command = [need(shutil.which(program), "poppler-utils"), *words]
    return subprocess.run(command, input=pdf, capture_output=True, check=True).stdout


def test_print_keeps_the_timeline_and_puts_the_axis_on_every_sheet(page, shop):
    page.open(f"{shop}#" + "&".join(f"thread-{key}" for key in UNFINISHED + CLOSED), dark=True)
    whole = page.printed()
    hide(page, ".lane .is-commit")

    sheets = poppler("pdftotext", whole, "-", "-").decode().split("\f")[:-1]
    assert len(sheets) > 1
    assert all(re.search(r"\bnow$", sheet, re.MULTILINE) for sheet in sheets)
    assert "Phones run up to a minute fast." in sheets[-1]
    assert poppler("pdftoppm", whole, "-r", "40", "-") != poppler("pdftoppm", page.printed(), "-r", "40", "-")


@pytest.mark.parametrize(("size", "dark"), [(DESKTOP, False), (PHONE, True)])
def test_axe_finds_no_fault(page, shop, size, dark):
    page.open(f"{shop}#q=e&thread-csv-export&thread-lost", size, dark=dark).run("scrollTo(0, 0)")
    page.click("#help summary")

    assert page.accessibility_faults() == []


@in_one_browser
def test_with_no_threads_it_says_how_to_start_one(page, new_repo):
    page.open(report_of(new_repo("empty")))

    assert page.texts("h2, form") == ["No threads yet"]
    assert page.accessibility_faults() == []


@in_one_browser
def test_dates_hide_no_overdue_thread_and_finished_alone_means_ever(page, shop):
    page.open(shop)
    overdue = page.texts("[data-state=overdue]")

    page.open(f"{shop}#since={day(0)}")
    assert page.texts("[data-state=overdue]") == overdue != ["0 overdue"]

    page.open(f"{shop}#state=finished&since={day(-900)}")
    ever = keys(page)
    page.open(f"{shop}#state=finished")
    assert keys(page) == ever
    page.open(f"{shop}#state=finished&since={day(-7)}")
    assert len(keys(page)) < len(ever)


@in_one_browser
def test_a_name_is_found_without_its_accents_and_hebrew_runs_from_the_right(page, repo):
    repo.hand_over(open={"a": "Ask Díaz.", "b": "שלום עולם!"})
    repo.handover("report", "-o", "page.html").ok()
    page.open((repo.path / "page.html").as_uri())
    ends = """const text = document.querySelector('#thread-b .said').firstChild, range = new Range();
        return [0, text.length - 1].map((at) => (range.setStart(text, at), range.setEnd(text, at + 1),
            range.getBoundingClientRect().left))"""
    first, last = page.run(ends)

    page.press("/", "diaz")

    assert (keys(page), first > last) == (["a"], True)
