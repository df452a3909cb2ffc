"""For `make test-lowest`: prints the `pins` of the oldest libraries that we allow, or the `tests` of them."""

import re
import sys
import tomllib
from pathlib import Path

# These hold the project's own tools, which no user installs.
_NOT_FOR_USERS = ("dev", "bench")

_SERVER = "mcp/test_mcp.py::test_the_tools_give_what_json_gives_and_a_refusal_carries_its_mend"
_SERVER_INPUT = "mcp/test_mcp.py::test_bad_input_is_an_error_with_a_mend_and_the_server_goes_on"

TESTS = {
    "anyascii": [
        "importer/test_import.py::test_items_without_latin_letters_have_keys_that_do_not_depend_on_order"
    ],
    "anyio": [
        "mcp/test_mcp.py::test_calls_that_come_at_once_take_turns_and_a_hook_cannot_touch_the_protocol"
    ],
    "backports.zstd": ["agents/test_stores.py::test_a_rollout_that_codex_has_compressed_is_the_same_session"],
    "click": [
        "cli/test_guesses.py::test_every_guess_leads_to_a_command_and_is_none_itself",
        "cli/test_reading.py::test_completion_offers_keys",
        "system/test_portable.py::test_a_closed_pipe_is_no_error",
    ],
    # Only Windows installs these two.
    "colorama": ["system/test_portable.py::test_output_into_a_pipe_is_utf8_with_plain_newlines"],
    "filelock": ["system/test_portable.py::test_writers_take_turns"],
    # It builds the copy that the tests run, and this test reads a template from that.
    "hatchling": ["install/test_ci_jobs.py::test_the_printed_commit_holds_the_job[plain-github]"],
    "markdown-it-py": ["importer/test_import.py::test_items_are_found_in_every_shape_and_only_once"],
    "mcp": [_SERVER, _SERVER_INPUT],
    "networkx": [
        "stories/test_stories.py::test_the_python_api",
        "graph/test_pictures.py::test_a_long_chain_is_cut_aloud",
    ],
    "platformdirs": ["transcripts/test_transcripts.py::test_it_is_private_and_found_from_any_worktree"],
    "pydantic": [_SERVER, _SERVER_INPUT],
    "pygit2": [
        "stories/test_stories.py::test_lines_are_those_that_git_counts",
        "stories/test_stories.py::test_where_libgit2_cannot_read_it_says_so",
        "transcripts/test_transcripts.py::test_any_bytes_come_back_and_growth_costs_what_was_added",
        "transcripts/test_transcripts.py::test_rm_removes_the_bytes_and_no_sweep_brings_them_back",
    ],
    "pyrage": ["notes/test_note_encryption.py::test_a_store_is_converted_read_by_age_and_converted_back"],
    "pyyaml": [
        "base/test_yaml_edit.py",
        "snapshot/test_config.py::test_a_wrong_value_is_an_error_with_its_line",
    ],
    "tomlkit": [
        "install/test_mcp_settings.py::test_a_file_keeps_its_settings_and_comes_back_byte_for_byte[codex-text0]"
    ],
}


def pins(pyproject: str) -> dict[str, str]:
    """Each library's name, and the requirement for just its lowest version."""
    settings = tomllib.loads(pyproject)
    wanted = [*settings["build-system"]["requires"], *settings["project"]["dependencies"]]
    for extra, requirements in settings["project"]["optional-dependencies"].items():
        wanted += requirements * (extra not in _NOT_FOR_USERS)
    found = {}
    for requirement in wanted:
        parts = re.fullmatch(r"([\w.-]+)>=([\d.]+)[^;]*(;.*)?", requirement)
        if not parts:
            raise ValueError(f"`{requirement}` must start with a lower bound, as in name>=1.2")
        found[parts[1]] = f"{parts[1]}=={parts[2]}{parts[3] or ''}"
    return found


if __name__ == "__main__":
    lowest = pins((Path(__file__).parent.parent / "pyproject.toml").read_text(encoding="utf-8"))
    tests = dict.fromkeys(f"tests/{test}" for name in lowest for test in TESTS[name])
    print(*{"pins": lowest.values(), "tests": tests}[sys.argv[1]], sep="\n")
