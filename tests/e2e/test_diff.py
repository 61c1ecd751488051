"""diff tells a change from noise, and its gate passes only on good data."""

import json
import random
import shutil
from pathlib import Path

import pytest
from rig.processes import vhud
from rig.recordings import block, entry, write_recording


def noisy(seed, ms=16, count=400, sigma=0.05):
    generator = random.Random(seed)
    return [ms * generator.lognormvariate(0, sigma) for _ in range(count)]


def with_spikes(times, seed, share):
    generator = random.Random(seed)
    return [ms * generator.uniform(3, 6) if generator.random() < share else ms for ms in times]


def write(path, times, *more, **counters):
    return write_recording(path, {"frame_ms": times, **counters}, *more)


def write_runs(side, levels):
    return [write(f"{side}{i}.vhud", noisy(f"{side}{i}", ms, 100)) for i, ms in enumerate(levels)]


def diff(*arguments, status=0):
    document = json.loads(vhud("diff", "--json", *arguments, status=status).out)
    assert document["version"] == 1
    return document


def gate(*arguments, limit=10):
    """The outcomes for the median and the 99th percentile."""
    result = vhud("diff", "--json", "--fail-over", limit, *arguments, status=None)
    document = json.loads(result.out)
    outcomes = [each["outcome"] for each in document["gates"]]
    assert result.status == ("failed" in outcomes) == (not document["passed"])
    return outcomes


def gate_times(before, after, **options):
    return gate(write("a.vhud", before), write("b.vhud", after), **options)


def rows(*arguments):
    lines = vhud("diff", *arguments).out.splitlines()
    return {line.split()[0]: line.split("  ")[-1] for line in lines[4:] if "  " in line}


def test_only_what_changed_is_printed():
    write("a.vhud", noisy(0), draws=[100] * 400, lines=[3] * 400)
    write("b.vhud", noisy(1), draws=[100] * 400, lines=[3] * 400)
    write("c.vhud", noisy(2, ms=14), draws=[101] * 400, lines=[3] * 400, points=[1] * 400)
    said = vhud("diff", "a.vhud", "b.vhud").out
    assert said == "A: a.vhud, 400 frames\nB: b.vhud, 400 frames\n\n0 changes exceed the noise.\n"
    everything = rows("a.vhud", "b.vhud", "--all")
    assert (everything["frame_ms.p99"], everything["draws"]) == ("within noise", "same")
    assert rows("a.vhud", "c.vhud") == {
        "frame_ms": "LOWER", "frame_ms.p50": "LOWER", "frame_ms.p99": "LOWER", "draws": "HIGHER",
        "points": "in only one",
    }
    document = diff("a.vhud", "c.vhud")
    assert (document["passed"], document["gates"], len(document["changes"])) == (None, [], 5)
    assert document["changes"][3] == {
        "counter": "draws", "statistic": "mean", "a": 100, "b": 101, "percent": 1, "noise": 0,
        "verdict": "higher",
    }


def test_a_few_rare_events_are_no_change():
    for path, frames in ("a.vhud", (20, 40, 50)), ("b.vhud", (45,)):
        write(path, [16] * 70, lines=[int(frame in frames) for frame in range(70)])
    assert rows("a.vhud", "b.vhud") == rows("b.vhud", "a.vhud") == {}


def test_the_gate_needs_both_the_limit_and_the_noise():
    assert gate_times(noisy(0), noisy(1, ms=20)) == ["failed", "failed"]
    lines = vhud("diff", "a.vhud", "b.vhud", "--fail-over=10%", status=1).out.splitlines()
    assert lines[-2].startswith("FAILED   frame_ms.p50") and "the limit is 10%" in lines[-2]
    vhud("diff", "a.vhud", "b.vhud")
    assert gate("a.vhud", "b.vhud", limit=40) == gate("b.vhud", "a.vhud") == ["passed"] * 2
    assert gate_times([16] * 99, [16.5] * 99, limit=1) == ["unclear"] * 2
    assert gate("a.vhud", "a.vhud", limit=0) == ["passed"] * 2


def test_one_long_hitch_neither_fails_the_gate_nor_blinds_it():
    short = noisy(1, count=60)
    short[30] = 900
    assert gate_times(noisy(0, count=60), short) == ["passed", "unclear"]
    before = noisy(0)
    before[1] = 900
    assert gate_times(before, with_spikes(noisy(1), 1, 0.04)) == ["passed", "failed"]


def test_scenes_of_different_weights_are_no_noise():
    def scenes(seed, scale):
        return [ms for level in (2, 30, 9, 5, 50) for ms in noisy(seed, level * scale, 80)]

    assert gate_times(scenes(0, 1), scenes(1, 1.2))[0] == "failed"
    assert gate_times(scenes(0, 1), scenes(1, 1))[0] == "passed"


def test_a_median_that_jumps_between_two_scenes_is_no_change():
    assert gate_times([5] * 201 + [20] * 199, [5] * 199 + [20] * 201) == ["unclear", "passed"]


def test_idle_time_is_not_gated():
    for path, busy, idle in ("a.vhud", 2, 20), ("b.vhud", 2, 500), ("c.vhud", 4, 18):
        write(path, [busy + idle] * 50, busy_ms=[busy] * 50)
    assert gate("a.vhud", "b.vhud") == ["passed"] * 2
    assert gate("a.vhud", "c.vhud") == ["failed"] * 2
    older = diff(write("d.vhud", [22] * 50), "c.vhud", "--fail-over", 5)["gates"][0]
    assert (older["counter"], older["a"], older["b"]) == ("frame_ms", 22, 22)


def test_too_few_frames_pass_no_gate():
    write("a.vhud", [16] * 50)
    write("b.vhud", [16] * 16)
    refusal = vhud("diff", "a.vhud", "b.vhud", "--fail-over", 5, "--json", status=2)
    assert "'b.vhud' has too few frames to tell: 15" in refusal.err and not refusal.out
    assert "too few values to tell" in vhud("diff", "a.vhud", write("c.vhud", [9] * 3)).out


def make_stale(path):
    path.write_bytes(path.read_bytes() + block(entry("system", "stale", "yes")))


def make_partial(path):
    path.write_bytes(path.read_bytes()[:-5])


def make_altered(path):
    write(path, [16] * 50, entry("name", 1, "no-draws"), entry("frame", 51, 1, 10**9, 1, 10**6))


@pytest.mark.parametrize("sides", [("a.vhud", "b.vhud"), ("b.vhud", "a.vhud")], ids="BA")
@pytest.mark.parametrize(
    "spoil, flag",
    [
        (make_stale, "--allow-stale"),
        (make_partial, "--allow-partial"),
        (make_altered, "--allow-altered"),
    ],
)
def test_the_gate_refuses_what_check_refuses(spoil, flag, sides):
    write("a.vhud", [16] * 50)
    spoil(Path(write("b.vhud", [16] * 50)))
    refusal = vhud("diff", *sides, "--fail-over", 5, status=2)
    assert flag in refusal.err and "'b.vhud'" in refusal.err and not refusal.out
    assert gate(*sides, flag) == ["passed"] * 2
    assert "'b.vhud'" in vhud("diff", *sides).err


@pytest.mark.parametrize(
    "line",
    [
        "a0.vhud a1.vhud --vs b0.vhud b1.vhud",
        "a0.vhud a1.vhud vs b0.vhud b1.vhud",
        "a0.vhud a1.vhud -- b0.vhud b1.vhud",
        "a0.vhud,a1.vhud b0.vhud,b1.vhud,",
        "a*.vhud b?.vhud",
        "old[1] new,er/",
    ],
)
def test_a_side_has_several_runs(line):
    for side, folder in ("a", "old[1]"), ("b", "new,er"):
        Path(folder).mkdir()
        Path(folder, "notes.txt").touch()
        for path in write_runs(side, [16, 16]):
            shutil.copy(path, folder)
    document = diff(*line.split())
    for side in "ab":
        names = [Path(run["file"]).name for run in document[side]]
        assert names == [f"{side}0.vhud", f"{side}1.vhud"]


@pytest.mark.parametrize(
    "line, cause",
    [
        ("a0.vhud a1.vhud b0.vhud b1.vhud", "Put --vs between the sides"),
        ("a0.vhud a1.vhud --vs ./a1.vhud", "'./a1.vhud' is given twice"),
        ("a0.vhud empty", "no file matches 'empty/*.vhud'"),
        ("a0.vhud c*.vhud", "no file matches 'c*.vhud'"),
        ("a0.vhud a1.vhud,gone.vhud", "'gone.vhud': No such file"),
        ("a0.vhud ,", "No such file"),
    ],
)
def test_unclear_sides_are_refused(line, cause):
    write_runs("a", [16, 16])
    Path("empty").mkdir()
    refusal = vhud("diff", *line.split(), status=2)
    assert cause in refusal.err and not refusal.out


@pytest.mark.parametrize(
    "before, after, outcome",
    [
        ([14], [17], "failed"),
        ([14, 19, 16], [17, 20, 16], "unclear"),
        ([14, 19, 16], [18], "unclear"),
        ([16] * 3, [16.65] * 3, "failed"),
        ([16] * 5, [19, 19, 60, 19, 19], "failed"),
        ([16, 16, 16, 16, 21], [21, 21, 21, 21, 15], "unclear"),
        ([16] * 5, [16, 16, 60, 16, 16], "passed"),
    ],
)
def test_the_spread_of_the_runs_is_the_noise(before, after, outcome):
    assert gate(*write_runs("a", before), "--vs", *write_runs("b", after), limit=3)[0] == outcome


def write_loaded(path, own_cores, other_cores, *about):
    load = [None if frame % 10 else 25 * (own_cores + other_cores) for frame in range(50)]
    system = entry("system", "cores", "4", *about)
    return write(path, [16] * 50, system, process_cpu_ms=[16 * own_cores] * 50,
                 cpu_load_percent=load)


def test_the_load_of_other_processes_is_told_from_the_apps_own():
    write_loaded("a.vhud", 1, 0)
    assert not diff("a.vhud", write_loaded("b.vhud", 3, 0))["warnings"]
    warning = (
        "The machine's load differs: other processes took 0% of the CPU in 'a.vhud' and 50% in "
        "'c.vhud'"
    )
    assert warning in vhud("diff", "a.vhud", write_loaded("c.vhud", 1, 2)).out
    result = vhud("diff", "--json", "a.vhud", "--vs", "b.vhud", "c.vhud")
    document = json.loads(result.out)
    assert document["warnings"] == [warning] and warning in result.err
    assert [run["other_cpu_percent"] for run in document["b"]] == [0, 50]
    assert not diff("a.vhud", write_loaded("d.vhud", 1, 0.32))["warnings"]
    assert diff(write_loaded("e.vhud", 1.2, 2.8), write_loaded("f.vhud", 0.88, 3.12))["warnings"]


@pytest.mark.parametrize("key", ["gpu", "size", "governor"])
def test_another_machine_is_named_in_plain_text(key):
    sides = [write_loaded("a.vhud", 1, 0, key, "one"), write_loaded("b.vhud", 1, 0, key, '"\033c')]
    assert f"The {key} differs: 'one' and '\"?c'" in vhud("diff", *sides).out
    assert diff(*sides)["warnings"] == [f"The {key} differs: 'one' and '\"\033c'"]


@pytest.mark.heavy
@pytest.mark.parametrize(
    "spikes_before, spikes_after, scale, least, most",
    [(0, 0, 1, 0, 0), (0.01, 0.01, 1, 0, 2), (0.01, 0.01, 1.15, 100, 100), (0, 0.03, 1, 95, 100)],
)
def test_the_rates_of_false_alarms_and_detections(spikes_before, spikes_after, scale, least, most):
    failures = 0
    for seed in range(0, 400, 4):
        before = with_spikes(noisy(seed, count=600), seed + 1, spikes_before)
        after = with_spikes(noisy(seed + 2, 16 * scale, 600), seed + 3, spikes_after)
        failures += "failed" in gate_times(before, after)
    assert least <= failures <= most
