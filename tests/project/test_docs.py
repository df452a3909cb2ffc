"""The docs' links lead somewhere, and no rule or command is left out of them."""

import re

import pytest
import reference
from harness import ROOT
from markdown_it import MarkdownIt

from handover.chain.rules import CHAIN_RULES
from handover.message.rules import DEFAULT_SEVERITY

DOCS = ROOT / "docs"
PAGES = [ROOT / "README.md", ROOT / "CHANGELOG.md", *sorted(DOCS.rglob("*.md"))]


def tokens(page):
    return MarkdownIt("commonmark").enable("table").parse(page.read_text("utf-8"))


def links(page):
    parts = (part for token in tokens(page) for part in token.children or ())
    targets = (part.attrs.get("href") or part.attrs.get("src") for part in parts)
    return [target for target in targets if target and "://" not in target]


def anchors(page):
    """As GitHub makes them from headings."""
    parsed = tokens(page)
    headings = (parsed[at + 1].content for at, token in enumerate(parsed) if token.type == "heading_open")
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def resolves(page, link):
    path, _, anchor = link.partition("#")
    target = page.parent / path if path else page
    return target.exists() and (not anchor or anchor in anchors(target))


@pytest.mark.parametrize("page", PAGES, ids=lambda page: str(page.relative_to(ROOT)))
def test_every_link_resolves(page):
    assert [link for link in links(page) if not resolves(page, link)] == []


def test_the_readme_links_to_every_page():
    assert {ROOT / link for link in links(PAGES[0])} >= set(PAGES[1:])


def test_every_rule_is_on_the_rules_page():
    text = (DOCS / "reference/rules.md").read_text("utf-8")

    assert [rule for rule in (*CHAIN_RULES, *DEFAULT_SEVERITY) if f"| `{rule}` |" not in text] == []


def test_every_finding_that_a_command_can_give_is_in_the_docs():
    source = "".join(path.read_text("utf-8") for path in (ROOT / "handover").rglob("*.py"))
    names = set(re.findall(r'Finding\(\s*"([a-z-]+)"', source))
    text = "".join(page.read_text("utf-8") for page in PAGES)

    assert "commit-failed" in names
    assert sorted(name for name in names if f"`{name}`" not in text) == []


def test_the_page_of_commands_is_what_the_help_says():
    assert reference.PAGE.read_text("utf-8") == reference.page(), "run: make reference"
    assert "- `--from-todos`: " in reference.page()


def test_the_manual_stays_short():
    def words(pages):
        return sum(len(page.read_text("utf-8").split()) for page in pages)

    assert 0 < words((DOCS / "guide").glob("*.md")) < 6000
    assert words(PAGES) <= 22_000
