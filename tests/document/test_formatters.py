"""What the tool writes passes prettier, and reads the same after any formatter."""

import json

import pytest
from formatters import FORMATTERS, prettier, reformat
from hypothesis import given
from hypothesis import strategies as st

from handover.base.formatting import as_json, gist, reads_alike

pytestmark = pytest.mark.any_git

TEXT = r"Ask a_b@example.com about *this* and C:\tmp [soon], since 2 * 3 < 7 - see https://example.com/a_b"
SOURCE = ("--source", "git+https://example.com/handover.git@v1")
LONG = "A title that is long enough for two such ids to need more than a line"


@pytest.mark.parametrize(
    ("one", "other", "alike"),
    [
        ("a *b*\n- c_d", "a\n_b_\n\n* c\\_d", True),
        ("서버를 끈다, see a@b.org", "서버\n를 끈다, see <a@b.org>", True),
        (r"C:\tmp", r"C:\\tmp", True),
        (r"C:\tmp", "C:tmp", False),
        ("now here", "nowhere", False),
        ("a > b", "a < b", False),
        ("-5", "5", False),
    ],
)
def test_only_layout_is_overlooked(one, other, alike):
    assert reads_alike(one, other) == alike


@given(st.lists(st.sampled_from(["a", "b", " ", "\n", "\\", "1. ", "&amp;", "\n```sh\n", "\n~~~b\n"])))
def test_a_text_reads_as_its_gist_whenever_their_gists_agree(pieces):
    text = "".join(pieces)

    assert reads_alike(text, gist(text)) == (gist(text) == gist(gist(text)))


@pytest.mark.slow
def test_json_is_laid_out_as_prettier_has_it(plain):
    lists = [
        [],
        [[], []],
        [["a", "b"], ["c", "d"]],
        [{}],
        [{"a": ["é"]}],
        *(["x" * n] for n in range(62, 78)),
    ]
    value = {"all": lists, **{f"k{n:02}": item for n, item in enumerate(lists)}}
    plain.write("a.json", as_json(value))

    assert json.loads(plain.read("a.json")) == value
    assert prettier(plain, "a.json").ok().stdout == plain.read("a.json")


@pytest.mark.slow
@pytest.mark.usefixtures("quick_setup")
def test_threads_and_settings_are_written_as_prettier_has_them(repo):
    agents = [f"--agent={name}" for name in ("claude", "codex", "gemini", "cursor", "copilot", "opencode")]
    repo.handover("init", "--style", "threads", "--ci", "github", "--mcp", *agents, *SOURCE).ok()
    repo.handover("init", "--ci", "gitlab", *SOURCE).ok()
    repo.commit_all(verify=False).ok()
    repo.hand_over(open={"a": "One.\n\nTwo.", "b": "Plain.", "c": "Last."})
    repo.switch("-c", "side")
    repo.hand_over("-m", LONG, open={"a": "Theirs."})
    repo.switch("main")
    repo.hand_over("-m", LONG, open={"a": "Ours."}, close={"c": "Done."})
    repo.git("merge", "--no-edit", "--no-verify", "side")
    repo.handover("new", env={"GIT_AUTHOR_NAME": 'Jo "J" Müller'}).ok()
    repo.handover("open", "d", "Unwritten.", "--due", "2099-01-01", "--after", "a").ok()

    prettier(repo, "--check", ".").ok()


@pytest.mark.slow
@pytest.mark.usefixtures("quick_setup")
@pytest.mark.parametrize("formatter", FORMATTERS)
def test_threads_read_the_same_after_a_formatter(repo, formatter):
    def threads():
        found = repo.json("threads")["threads"]
        return [(it["key"], it.get("due"), it.get("owner"), it.get("after")) for it in found]

    repo.hand_over(open={"a_b": TEXT, "b": f"{TEXT}\n\n* one\n* two", "c": TEXT})
    repo.handover("update", "b", "--due=2099-01-01", "--owner=a_b@example.com", "--after=a_b").ok()
    repo.hand_over("-m", LONG)
    before, texts = threads(), repo.texts()
    repo.switch("-c", "side")
    repo.hand_over(open={"a_b": "Theirs."})
    repo.switch("main")
    repo.hand_over("-m", "Ours")
    repo.handover("close", "c", "Done.").ok()

    reformat(repo, formatter)

    assert repo.git("status", "--porcelain")
    assert repo.commit_all().ok().warned_by == []
    assert threads() == before[:2]
    assert reads_alike(repo.texts()["b"], texts["b"])
    repo.git("merge", "--no-commit", "side")
    repo.handover("merge").ok()
    repo.commit_all().ok()
    repo.hand_over()
    assert (repo.texts()["a_b"], repo.states()["c"]) == ("Theirs.", "closed")


@pytest.mark.slow
def test_a_handover_whose_front_matter_mdformat_destroyed_says_so(repo):
    repo.hand_over(open={"a": "Text."})

    reformat(repo, "plain-mdformat")

    assert "mdformat-frontmatter" in repo.commit_all().stderr
