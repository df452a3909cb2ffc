"""`make test-lowest` keeps up with the dependencies and the tests."""

import lowest
import pytest
from harness import ROOT

PROJECT = """
build-system.requires = ["builder>=1"]
project.dependencies = ["a>=2.1,<3", "b>=4; sys_platform == 'win32'"]
project.optional-dependencies = {more = ["c>=5"], dev = ["d"]}
"""


def test_all_that_a_user_installs_is_pinned_to_its_lower_bound():
    assert [*lowest.pins(PROJECT).values()] == [
        "builder==1",
        "a==2.1",
        "b==4; sys_platform == 'win32'",
        "c==5",
    ]
    with pytest.raises(ValueError, match="`c` must start with a lower bound"):
        lowest.pins(PROJECT.replace("c>=5", "c"))


def test_every_dependency_names_tests_that_exist():
    assert lowest.TESTS.keys() == lowest.pins((ROOT / "pyproject.toml").read_text()).keys()
    for test in (test for tests in lowest.TESTS.values() for test in tests):
        file, _, name = test.partition("[")[0].partition("::")
        assert f"def {name}".encode() in (ROOT / "tests" / file).read_bytes(), "rename it in tools/lowest.py"
