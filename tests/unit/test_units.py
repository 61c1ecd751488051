"""Runs the cmocka tests, so that one command reports on every test."""

import re
from pathlib import Path

import pytest
from rig.paths import BUILD
from rig.processes import run

CASES = [
    name
    for source in sorted(Path(__file__).parent.glob("*.c"))
    for name in re.findall(r"^TEST\((\w+)\)", source.read_text(), re.MULTILINE)
]


@pytest.mark.parametrize("name", CASES)
def test_unit(name):
    result = run(BUILD / "tests" / "unit" / "units", name)
    assert f"OK ] {name}\n" in result.out
