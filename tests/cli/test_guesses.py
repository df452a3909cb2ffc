import pytest
from harness import slow

from handover.cli import handover
from handover.cli.guesses import GUESSES


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        ("rename a b", "close OLD --into NEW"),
        ("stauts", "status"),
        *slow(
            ("done a", "close KEY"),
            ("list", "threads"),
            ("finsh", "close KEY"),
            ("resume", "boot"),
            ("note serach", "note search"),
            ("zzzz", "--help"),
        ),
    ],
)
def test_a_command_that_does_not_exist_names_the_one_that_does_it(plain, typed, meant):
    result = plain.handover(*typed.split())

    assert (result.code, result.stdout) == (2, "")
    assert result.hint.startswith(f"handover {meant}")


def test_every_guess_leads_to_a_command_and_is_none_itself():
    commands = set(handover.list_commands(None))

    assert {words.split()[0] for _, words in GUESSES.values()} <= commands
    assert not GUESSES.keys() & commands
