"""Runs the cmocka tests, so that one command reports on every test."""

import re
from pathlib import Path

import pytest
from rig.paths import BUILD, ROOT
from rig.processes import run

# Each folder of tests has a program of its own.
CASES = [
    pytest.param(source.parent.relative_to(ROOT), name, id=name)
    for source in sorted(Path(__file__).parent.rglob("*.c"))
    for name in re.findall(r"^TEST\((\w+)\)", source.read_text(), re.MULTILINE)
]


@pytest.mark.parametrize("folder, name", CASES)
def test_unit(folder, name):
    result = run(BUILD / folder / "units", name)
    assert f"OK ] {name}\n" in result.out
