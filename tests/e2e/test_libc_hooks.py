"""What the hooks of libc's functions do to a process that is never frozen."""

import re
from pathlib import Path

import pytest
from rig.paths import LIBRARY, program
from rig.processes import run
from rig.symbols import wrongly_versioned

pytestmark = pytest.mark.unsanitized

PRELOAD = {"LD_PRELOAD": LIBRARY}


def test_each_hook_stands_in_for_just_the_versions_that_take_its_arguments():
    libc = re.search(r"libc.so.6 => (\S+)", run("ldd", LIBRARY).out)[1]
    assert wrongly_versioned(LIBRARY, libc) == []


def test_callers_of_old_and_new_versions_get_what_they_were_linked_against():
    alone = run(program("clock/calls_old_versions"))
    assert "new 0 0 0 3" in alone.out
    assert run(program("clock/calls_old_versions"), env=PRELOAD) == alone


def test_the_hooks_make_no_system_call_of_their_own():
    def calls_of_waiting_thread(name, *options):
        run("strace", "-ff", "-o", name, *options, program("clock/only_waits"))
        traces = [path.read_text() for path in Path().glob(f"{name}.*")]
        (trace,) = [text for text in traces if "timerfd_create" in text]
        return re.findall(r"^\w+(?=\()", trace, re.M)

    alone = calls_of_waiting_thread("alone")
    assert len(alone) > 60
    assert calls_of_waiting_thread("hosted", "-E", f"LD_PRELOAD={LIBRARY}") == alone
