"""Experiments and `diagnose` alter what is redrawn each frame, and nothing that outlives it."""

import pytest
from rig.paths import DEMO, program
from rig.pictures import Picture
from rig.processes import assert_undisturbed, read_json, run, vhud
from rig.scenes import COMPAT, UNOPTIMIZED

EXPERIMENTS = [
    *("no-draws", "null-viewport", "flat-shader", "overdraw", "shader-map", "wireframe"),
    *("2x2", "no-filtering", "no-blend", "mip-colors"),
]
UNTEXTURED = EXPERIMENTS[:6]
MODERN = program("hazards/keeps_results")
LEGACY = program("hazards/keeps_results_in_legacy_gl")
WINDOW = program("hazards/paints_its_window")
SMALL = {"TEST_SIZE": "64x64", "TEST_FRAMES": 24}


def whole_frames(result):
    """Its lines, without those of a frame that `quit` has cut short."""
    lines = result.out.splitlines()
    last = max(number for number, line in enumerate(lines) if line.startswith("errors"))
    return lines[:last + 1]


def changed_by_frame(hosted, alone):
    """For each frame, the titles of the lines that differ: 'kept canvas', 'window', 'errors'."""
    frames = [set()]
    for line, same in zip(whole_frames(hosted), whole_frames(alone), strict=True):
        if line != same:
            words = same.split()
            frames[-1].add("window" if words[0] == "frame" else " ".join(words[:2]))
        if line.startswith("errors"):
            frames.append(set())
    return frames[:-1]


def redrawn_titles(alone):
    lines = alone.out.splitlines()
    return {"window"} | {line.rsplit(" ", 1)[0] for line in lines if line.startswith("redrawn")}


def assert_only_redrawn_change(app, name, env, untouched=()):
    env = env | UNOPTIMIZED
    alone = run(app, env=env)
    hosted = vhud("--mode", "hidden", "--experiment", name, app, env=env)
    frames = changed_by_frame(hosted, alone)
    assert len(frames) == env["TEST_FRAMES"] and hosted.err == alone.err
    assert set.union(*frames) - redrawn_titles(alone) == set()
    assert redrawn_titles(alone) - set(untouched) - set.intersection(*frames[10:]) == set()


@pytest.mark.parametrize("name", EXPERIMENTS)
def test_from_the_launch_only_what_is_redrawn_changes(name):
    untouched = [] if name in UNTEXTURED else ["redrawn read_only_storage"]
    # A loader draws in frame 12, and would see another filter on a texture that it shares.
    frames = 11 if name == "no-filtering" else 24
    assert_only_redrawn_change(MODERN, name, SMALL | {"TEST_FRAMES": frames}, untouched)


def test_no_filter_is_changed_once_a_second_thread_draws():
    env = SMALL | {"TEST_CASE": "loader_thread"}
    hosted = vhud("--mode", "hidden", "--experiment", "no-filtering", MODERN, env=env)
    frames = changed_by_frame(hosted, run(MODERN, env=env))
    assert frames == [set()] + [{"window"}] * 10 + [set()] * 13


@pytest.mark.parametrize("api", ["core", "compat"])
def test_so_it_is_on_desktop_gl(api):
    assert_only_redrawn_change(MODERN, "overdraw", SMALL | {"TEST_API": api})


@pytest.mark.parametrize("name", UNTEXTURED)
def test_so_it_is_with_begin_lists_and_render_modes(name):
    assert_only_redrawn_change(LEGACY, name, SMALL | COMPAT)


@pytest.mark.parametrize("first", [3, 12])
def test_a_scripted_one_changes_just_the_frames_that_it_names(first):
    script = [f"--at={first}:experiment no-draws on", "--at=20:experiment no-draws off"]
    alone = run(MODERN, env=SMALL)
    frames = changed_by_frame(vhud("--mode", "hidden", *script, MODERN, env=SMALL), alone)
    assert [number for number, titles in enumerate(frames, 1) if titles] == [*range(first, 20)]
    assert frames[18] == set.union(*frames) == redrawn_titles(alone)


@pytest.mark.parametrize("app, env", [(MODERN, {}), (LEGACY, COMPAT)], ids=["modern", "legacy"])
def test_diagnose_spares_the_same_in_a_frame_that_is_too_large_to_capture(app, env):
    env = SMALL | env | {"TEST_SIZE": "640x480"}
    options = ["--set", "freeze_budget_mib=1", "--at", "3:diagnose a.json; quit"]
    hosted = vhud(*options, app, env=env | {"TEST_FRAMES": 10**9})
    report = read_json("a.json")
    alone = run(app, env=env | {"TEST_FRAMES": report["frame"]})
    assert set.union(*changed_by_frame(hosted, alone)) == redrawn_titles(alone)
    assert report["spared_draws"] > 1
    assert f" {report['spared_draws']} draws spared" in report["evidence"]


@pytest.mark.parametrize("name", ["no-draws", "overdraw", "wireframe"])
def test_a_surface_that_is_a_canvas_is_spared(name):
    assert_undisturbed(WINDOW, "--experiment", name, env=SMALL)


@pytest.mark.parametrize(
    "platform, paint, is_altered",
    [("pbuffer", "all", True), ("x11", "one", True), ("x11", "age", False)],
)
def test_an_uncleared_window_is_altered_unless_it_is_kept(x11, platform, paint, is_altered):
    env = SMALL | {"TEST_PLATFORM": platform, "TEST_PAINT": paint}
    if paint == "age":
        env |= {"LD_PRELOAD": program("swap_chain.so"), "TEST_SIZE": "640x480"}
    vhud("--experiment", "flat-shader", "--at", "16:target a.png; quit", WINDOW, env=x11.env | env)
    assert (Picture("a.png").at(0.5 / 8, 2.5 / 8) != (255, 255, 0)) == is_altered


@pytest.mark.parametrize("shown, is_altered", [("newest", True), ("older", False)])
def test_targets_that_take_turns_are_altered_unless_a_later_frame_reads_them(shown, is_altered):
    app = program("hazards/rotates_its_targets")
    env = SMALL | {"TEST_FRAMES": 40, "TEST_SHOW": shown}
    hosted = vhud("--mode", "hidden", "--experiment", "no-draws", app, env=env)
    frames = changed_by_frame(hosted, run(app, env=env))
    has_changed = ["redrawn scene" in titles for titles in frames]
    assert all(has_changed[30:]) if is_altered else not any(has_changed)


def test_the_hud_counts_the_spared_draws():
    options = ["--experiment", "no-draws", "--at", "10:screenshot hud.png", MODERN]
    vhud(*options, env={"TEST_CASE": "sampled_onto_canvas", "TEST_FRAMES": 10})
    assert Picture("hud.png").shows("3 draws spared")
    vhud(*options, env={"TEST_CASE": "uncleared_post_pass", "TEST_FRAMES": 10})
    assert Picture("hud.png").shows("no draws") and not Picture("hud.png").shows("spared")


def test_no_draw_of_the_demo_is_spared():
    vhud("--experiment", "no-draws", "--at", "3:screenshot hud.png; quit", DEMO)
    assert Picture("hud.png").shows("no draws") and not Picture("hud.png").shows("spared")


@pytest.mark.parametrize("name", ["no-draws", "overdraw"])
def test_a_frame_with_spared_draws_replays_exactly_and_resumes_unharmed(name):
    env = SMALL | {"TEST_FRAMES": 8}
    options = ["--experiment", name, "--at", "5:freeze; inspect a.json; target a.png; resume"]
    assert_undisturbed(WINDOW, *options, env=env)
    assert read_json("a.json")["replay"] == "exact"
    assert (255, 255, 0) != Picture("a.png").at(5.5 / 8, 0.5 / 8), "frozen, all is altered"
