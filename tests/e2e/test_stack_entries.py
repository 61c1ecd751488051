"""Reading the entries of a recording that hold stacks, none of which is trusted."""

import pytest
from rig.hitches import stutters
from rig.processes import vhud
from rig.recordings import Sample, entry, hitch_entry, samples_entry, write_recording

MODULE = entry("module", 1, "/nowhere/game", "0123")
SAMPLE = [6, 0, 1000, 1000]
BAD_ENTRIES = {
    "module out of order": entry("module", 3, "/nowhere/other", ""),
    "unknown module": entry("samples", 20, *SAMPLE, 0, 1, 2, 16),
    "offset too large": entry("samples", 20, *SAMPLE, 0, 1, 1, 1 << 48),
    "shares more than there is": entry("samples", 20, *SAMPLE, 0, 1, 1, 16, *SAMPLE, 2, 0),
    "too deep": entry("samples", 20, *SAMPLE, 0, 64, *[1, 16] * 64, *SAMPLE, 64, 1, 1, 16),
    "cut in a stack": entry("samples", 20, *SAMPLE, 0, 2, 1, 16),
    "endless sample": entry("samples", 20, 6, 0, 1000, 1 << 63, 0, 0),
    "hitch without text": entry("hitch", 20, 4, 6, 1000, 0),
    "message shares frames": entry("message_stack", 1, 1, 0),
}


def write_hitch(*more):
    return write_recording(
        "a.vhud",
        {"frame_ms": [90 if frame == 20 else 10 for frame in range(1, 41)]},
        MODULE,
        samples_entry(20, Sample("code", 80, [(1, 0x10)])),
        hitch_entry(20, "cpu", "code", 80, "running code"),
        *more,
    )


@pytest.mark.parametrize("bad", BAD_ENTRIES)
def test_a_bad_entry_is_told_and_spoils_nothing_before_it(bad):
    result = vhud("stutters", write_hitch(BAD_ENTRIES[bad]))
    assert "holds an entry that makes no sense" in result.err
    assert "90 ms: 80 ms running code, in game+0x10" in result.out


def test_the_last_entries_of_a_frame_are_current():
    samples = samples_entry(20, Sample("sleep", 70, [(1, 0x20)]))
    path = write_hitch(samples, hitch_entry(20, "blocked", "sleep", 70, "sleeping"))
    assert stutters(path)[20]["text"] == "90 ms: 70 ms sleeping, in game+0x20"


def test_a_later_versions_cause_is_unknown():
    stutter = stutters(write_hitch(entry("hitch", 20, 99, 99, 1000, 0, "doing a new thing")))[20]
    assert (stutter["cause"], stutter["stack"]) == ("unknown", [])
