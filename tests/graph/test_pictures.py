"""Mermaid and DOT, each in its real renderer."""

import shutil
from xml.etree import ElementTree

import pytest
from browsers import Chromium
from harness import need, node_module

pytestmark = pytest.mark.usefixtures("quick_setup")

NASTY = [
    '</script><img src=x onerror=alert(1)> &amp; "q" \\N \\',
    '"] --> x["`**b**` %%{init}%% $$x$$ #35; fa:fa-car',
    "1. end; click n0 é 中",
]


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
@pytest.mark.any_git
def test_mermaid_draws_text_as_text(nasty):
    with Chromium() as page:
        page.open("about:blank").add_script(node_module("mermaid") / "dist/mermaid.min.js")
        for words, boxes in (((), 3), (("a",), 7)):
            source = nasty.handover("graph", *words).ok().stdout

            page.run("document.body.innerHTML = (await mermaid.render('g', arguments[0])).svg", source)

            # Wrapping drops the space at a line's end.
            drawn = "".join(page.texts(".node")).replace(" ", "")
            assert all(text.replace(" ", "") in drawn for text in NASTY), drawn
            assert (len(page.texts(".node")), page.texts("img")) == (boxes, [])


def test_a_long_chain_is_cut_aloud(nasty):
    picture = nasty.json("graph", "--last", "1")

    assert picture["nodes"][0]["lines"] == ["2 earlier handovers"]
    assert picture["edges"] == [["earlier", "n0"]]
