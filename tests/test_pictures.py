"""Mermaid, DOT and the report, each in its real renderer."""

import re
import shutil
from xml.etree import ElementTree

import pytest
from harness import need, node_module

pytestmark = pytest.mark.usefixtures("quick_setup")

NASTY = [
    '</script><img src=x onerror=alert(1)> &amp; "q" \\N \\',
    '"] --> x["`**b**` %%{init}%% $$x$$ #35; fa:fa-car',
    "1. end; click n0 é 中",
]


@pytest.fixture
def page():
    from playwright.sync_api import sync_playwright  # which the quick tests don't pay for

    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=need(shutil.which("chromium"), "chromium"))
        yield browser.new_page()
        browser.close()


@pytest.fixture
def nasty(repo):
    for text in NASTY:
        repo.work("a", f"x: {text}")
        repo.hand_over("-m", text, open={"a": text})
    return repo


@pytest.mark.parametrize("words", [(), ("a",)])
def test_dot_draws_text_as_text(nasty, words):
    source = nasty.handover("graph", *words, "--format", "dot").ok().stdout

    svg = ElementTree.fromstring(
        nasty.run(need(shutil.which("dot"), "graphviz"), "-Tsvg", stdin=source).ok().stdout
    )

    assert set(NASTY) <= {element.text for element in svg.iterfind(".//{*}text")}
    assert len(svg.findall(".//*[@class='edge']")) == (6 if words else 2)


@pytest.mark.slow
def test_mermaid_draws_text_as_text(nasty, page):
    page.add_script_tag(path=node_module("mermaid") / "dist/mermaid.min.js")
    for words, boxes in (((), 3), (("a",), 7)):
        source = nasty.handover("graph", *words).ok().stdout

        page.evaluate(
            "async (text) => { document.body.innerHTML = (await mermaid.render('g', text)).svg }", source
        )

        # Wrapping drops the space at a line's end.
        drawn = "".join(page.locator(".node").all_text_contents()).replace(" ", "")
        assert all(text.replace(" ", "") in drawn for text in NASTY), drawn
        assert (page.locator(".node").count(), page.locator("img").count()) == (boxes, 0)


def test_a_long_chain_is_cut_aloud(nasty):
    picture = nasty.json("graph", "--last", "1")

    assert picture["nodes"][0]["lines"] == ["2 earlier handovers"]
    assert picture["edges"] == [["earlier", "n0"]]


def open_report(repo, page):
    path = repo.path.parent / "report.html"
    repo.handover("report", "-o", path).ok()
    events = []
    page.on("request", lambda request: events.append(request.url))
    page.on("console", lambda line: events.append(line.text))
    page.on("pageerror", events.append)
    page.goto(path.as_uri())
    assert events == [path.as_uri()]


@pytest.mark.slow
def test_a_click_opens_the_story_and_text_stays_text(nasty, page):
    open_report(nasty, page)
    assert not page.locator("#thread-a ol").is_visible()

    page.locator("#thread-a .track").click()

    assert all(text in page.locator("#thread-a ol").inner_text() for text in NASTY)
    assert (page.locator("img").count(), page.locator("script").count()) == (0, 1)


@pytest.fixture
def crowded(repo):
    entries = {f"key-{number}": f"Text {number}." for number in range(498)}
    repo.write_handover(
        open=entries | {"late": " (due 2020-01-01): Late."}, closed={"done": "Done."}, date="2020-01-01"
    )
    repo.commit_all().ok()
    return repo


@pytest.mark.slow
def test_500_threads_by_keyboard(crowded, page):
    open_report(crowded, page)
    assert page.locator(".lane b").first.inner_text() == "late"
    assert page.locator("#shown").inner_text() == "500 of 500"

    page.keyboard.press("/")
    page.keyboard.type("KEY-49")
    assert page.locator(".lane:not([hidden])").count() == 9
    for key in ("ArrowDown", "ArrowDown", "Enter"):
        page.keyboard.press(key)
    assert page.locator("#thread-key-490 ol").is_visible()

    page.fill("#words", "")
    page.select_option("#state", "closed")
    assert page.locator(".lane:not([hidden]) b").all_text_contents() == ["done"]


def luminance(colour):
    parts = [int(part) / 255 for part in re.findall(r"\d+", colour)[:3]]
    red, green, blue = (p / 12.92 if p <= 0.04045 else ((p + 0.055) / 1.055) ** 2.4 for p in parts)
    return 0.2126 * red + 0.7152 * green + 0.0722 * blue


@pytest.mark.parametrize("scheme", ["light", "dark"])
@pytest.mark.slow
def test_text_has_enough_contrast(crowded, page, scheme):
    page.emulate_media(color_scheme=scheme)
    open_report(crowded, page)
    paper = luminance(page.evaluate("getComputedStyle(document.body).backgroundColor"))

    assert (paper > 0.5) == (scheme == "light")
    for selector in ("b", "small", ".badge.overdue", ".badge.stale", ".badge.closed"):
        ink = luminance(page.locator(selector).first.evaluate("element => getComputedStyle(element).color"))
        assert (max(ink, paper) + 0.05) / (min(ink, paper) + 0.05) >= 4.5, selector
