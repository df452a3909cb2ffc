"""The job's summary on GitHub, as GitHub's own Markdown library renders it."""

from importlib.util import find_spec
from itertools import pairwise
from xml.etree import ElementTree

import pytest
from ci_events import BAD, ZEROS, push_event, request_event
from harness import message, need, slow
from hypothesis import example, given
from hypothesis import strategies as st

from handover.base import markdown

pytestmark = pytest.mark.usefixtures("quick_setup")

MARKUP = "@team #12 :tada: **b** [a](b) <img src=x> www.example.com a@example.com `c` ``` &amp; $x$ | \\"
LIMIT = 1024 * 1024


def rendered(text):
    need(find_spec("cmarkgfm"), "cmarkgfm, from the dev extra")
    import cmarkgfm

    return ElementTree.fromstring(f"<page>{cmarkgfm.github_flavored_markdown_to_html(text)}</page>")


def summary(repo, event, before=""):
    path = repo.write(".git/summary.md", before)
    result = repo.handover("check", "--ci", env=event | {"GITHUB_STEP_SUMMARY": str(path)})
    return result, path.read_text()


def sections(text):
    page = list(rendered(text))
    return {
        heading.text: ["".join(item.itertext()) for item in items]
        for heading, items in pairwise(page)
        if items.tag == "ul"
    }


def test_a_pull_request_lists_its_own_threads_and_its_findings(repo):
    threads = dict.fromkeys(["asked", "back", "done", "reworded", "theirs"], "Open.")
    repo.hand_over(open=threads)
    repo.hand_over(close={"back": "Done."})
    repo.switch("-c", "topic")
    repo.hand_over(open={"reworded": MARKUP}, close={"done": "Shipped."}, reopen={"back": "Again."})
    repo.work("fresh", "work: begin")
    repo.commit(message("asked", "work: finish") + "Closes-Thread: asked\n", verify=False)
    repo.commit(message("fresh", "@team: no lane"), verify=False)
    repo.switch("main")
    repo.work("theirs, only-theirs")

    result, text = summary(repo, request_event("github", repo), before="Earlier.")

    assert result.code == 1
    assert sections(text) == {
        "Opened": ["fresh: @team: no lane"],
        "Reopened": ["back: Again."],
        "Updated": [f"reworded: {MARKUP}"],
        "Closed": ["done: Shipped."],
        "Closing with the next handover": ["asked: work: finish"],
        "Advanced": ["asked: 1 commit", "fresh: 2 commits"],
    }
    page = rendered(text)
    assert [page[0].text, page[1].text] == ["Earlier.", "handover: refused"]
    assert "error subject-shape in " in "".join(page.itertext())
    assert "git rebase -i" in page.find("pre/code").text
    assert {node.tag for node in page.iter()} == {
        "page",
        "h2",
        "h3",
        "p",
        "strong",
        "code",
        "pre",
        "ul",
        "li",
    }


PIECES = [*MARKUP.split(), " ", "`", "\n", "\r", "\t", "\n\n# ", "~~~", "</code>", "<!--", "\0", "\udc80"]


@given(st.lists(st.sampled_from(PIECES)).map("".join))
@example("`" * 300 + " @team")
@example(" @team ".join("`" * length for length in range(1, 90)))
def test_any_text_stays_inside_its_code(text):
    code = markdown.inline(text)
    page = rendered(f"- {code}: {code}\n\nMend:\n\n{markdown.block('x' + text)}\n\nEnd.")

    assert [node.tag for node in page.iter()] == ["page", "ul", "li", "code", "code", "p", "pre", "code", "p"]
    for node in page.iter("code"):
        node.text = ""
    assert "".join(page.itertext()).split() == [":", "Mend:", "End."]


@pytest.mark.slow
def test_a_push_lists_what_it_brings(repo):
    repo.hand_over(open={"a": "Open.", "b": "Open."})
    repo.hand_over(close={"a": "Done.", "b": "Done."})
    before = repo.head
    repo.hand_over(reopen={"a": "Again."})
    repo.hand_over(close={"a": "Really done."}, commit=False)
    repo.commit_all(message("a"), verify=False).ok()

    def pushed(since):
        return summary(repo, push_event("github", repo, "main", since))[1]

    assert sections(pushed(before)) == {"Closed": ["a: Really done. Was: Again."]}
    assert sections(pushed(ZEROS)) == {"Closed": ["a: Really done. Was: Again.", "b: Done. Was: Open."]}
    assert "No thread has changed." in pushed(repo.head)


@pytest.mark.slow
def test_a_request_to_close_that_has_lapsed_is_not_shown(repo):
    repo.hand_over(open={"a": "Open."})
    repo.switch("-c", "topic")
    repo.commit(message("a") + "Closes-Thread: a\n", verify=False)
    repo.switch("main")
    repo.work("a")

    assert sections(summary(repo, request_event("github", repo))[1]) == {"Advanced": ["a: 1 commit"]}


@pytest.mark.slow
def test_a_description_that_will_be_the_message_counts(repo):
    repo.configure("squash_merges: true\nsquash_message: description\n")
    repo.hand_over(open={"a": "Open."})
    repo.switch("-c", "topic")
    repo.work("none")
    event = request_event("github", repo)
    repo.edit(".git/event.json", '"body": null', r'"body": "Why.\n\nCloses-Thread: a"')

    result, text = summary(repo, event)

    assert result.code == 0, result.output
    assert sections(text) == {
        "Closing with the next handover": ["a: auth: fix"],
        "Advanced": ["a: 1 commit"],
    }


@pytest.mark.slow
def test_it_is_cut_at_a_line_to_fit_githubs_limit(repo):
    repo.hand_over(open={f"k{number}": "é" * 50 + MARKUP for number in range(20)})

    _, text = summary(repo, push_event("github", repo, "main", ZEROS), before="x" * (LIMIT - 1000))

    assert LIMIT - 250 < len(text.encode()) <= LIMIT
    assert all(item.endswith(MARKUP) for item in sections(text)["Opened"])
    assert "over the forge's limit" in text


@pytest.mark.parametrize(("text", "code"), [(message("a"), 0), *slow((BAD, 1))])
def test_a_summary_that_cannot_be_written_changes_no_verdict(repo, text, code):
    repo.commit(text, verify=False)
    event = push_event("github", repo, "main", ZEROS) | {"GITHUB_STEP_SUMMARY": str(repo.path)}

    result = repo.handover("check", "--ci", env=event)

    assert result.code == code
    assert "summary was not written" in result.stderr
