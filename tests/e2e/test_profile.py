"""Timing the draws of a frame."""

from pathlib import Path

import pytest
from rig import drivers, gpu
from rig.displays import Wayland
from rig.paths import VHUD, program
from rig.pictures import Picture
from rig.processes import Running, assert_undisturbed, read_json, vhud
from rig.scenes import APIS, UNITS, frozen, planted, planted_draw

APP = program("one_heavy_draw")
PLANTED = program("planted_bottleneck")
SMALL = {"TEST_SIZE": "320x240"}


def test_the_heavy_draw_leads_the_buckets():
    assert_undisturbed(APP, "--at", "3:profile a.json", env=SMALL)
    profile = read_json("a.json")
    assert (profile["version"], profile["frame"]) == (1, 3)
    assert [draw["index"] for draw in profile["draws"]] == list(range(1, 10))
    assert [bucket["draws"] for bucket in profile["buckets"]][0] == [4]
    assert sorted(b["draws"] for b in profile["buckets"]) == [[1, 2, 3, 5, 6, 7], [4], [8, 9]]
    assert profile["draws"][3]["bound"] == "fragment"
    times = [bucket["ms"] for bucket in profile["buckets"]]
    assert times == sorted(times, reverse=True)


@pytest.mark.core
@pytest.mark.exclusive
@pytest.mark.parametrize("unit", UNITS)
def test_a_planted_draw_is_the_costliest_and_its_unit_is_named(unit):
    result = vhud("--at", "3:profile a.json; quit", PLANTED, env=planted(unit))
    costliest = max(read_json("a.json")["draws"], key=lambda draw: draw["ms"])
    assert (costliest["index"], costliest["bound"]) == (planted_draw(result.out), unit), costliest


@pytest.mark.exclusive
def test_plain_fills_do_not_cancel_the_fragment_work_of_other_draws():
    gpu.leave_out("its draws are too cheap for a GPU to divide")
    vhud("--at", "3:profile a.json; quit", program("fills_and_shades"), env=SMALL)
    profile = read_json("a.json")
    shaded_ms = sum(draw["ms"] for draw in profile["draws"][150:])
    assert profile["units"]["fragment"] > shaded_ms / 4, profile["totals"]


@pytest.mark.core
def test_queries_are_used_only_where_they_agree_with_the_clock():
    vhud("--at", "3:profile a.json; quit", APP)
    profile = read_json("a.json")
    share = profile["calibration"]["query_ms"] / profile["calibration"]["finish_ms"]
    # Every driver here but a GPU's renders with llvmpipe, whose timestamps are never used.
    assert profile["timer"] == ("query" if gpu.IS_ON and 0.75 < share < 1.15 else "finish")


@pytest.mark.core
def test_the_timer_can_be_chosen():
    for timer in ("query", "finish"):
        vhud("--set", f"timer={timer}", "--at", "1:profile a.json; quit", program("six_steps"))
        assert read_json("a.json")["timer"] == timer


def test_no_draw_is_charged_for_the_gpus_wait_for_the_cpu():
    env = APIS["core"] | {"TEST_DRAWS": 10, "LD_PRELOAD": program("starving_gpu.so")}
    script = "2:what-if a.json; quit"
    vhud("--set", "timer=query", "--at", script, program("many_draws"), env=env)
    profile = read_json("a.json")
    assert [draw["ms"] for draw in profile["draws"]] == [pytest.approx(0.01)] * 10
    assert (profile["frame_ms"], profile["between_ms"]) == (pytest.approx(0.1), 0)
    assert profile["what_if"]["skipped"]["frame_ms"] == pytest.approx(0, abs=1e-6)


def test_nor_when_the_cpu_slows_down_during_the_profile():
    env = {"TEST_DRAWS": 3, "TEST_SLOW_AFTER": 90, "LD_PRELOAD": program("starving_gpu.so")}
    script = "2:profile a.json; quit"
    vhud("--set", "timer=query", "--at", script, program("many_draws"), env=APIS["core"] | env)
    assert read_json("a.json")["frame_ms"] == pytest.approx(0.03)


def test_nor_when_the_filler_draws_raise_the_gpus_clock():
    env = {"TEST_DRAWS": 200, "TEST_IDLE_CLOCK": 1, "LD_PRELOAD": program("starving_gpu.so")}
    env |= APIS["core"] | {"force_gl_renderer": "a GPU"}
    vhud("--at", "2:profile a.json; quit", program("many_draws"), env=env)
    profile = read_json("a.json")
    assert (profile["timer"], profile["frame_ms"]) == ("query", pytest.approx(2))


def test_a_profile_whose_parts_miss_the_frame_changes_its_timer_for_good():
    env = {"TEST_DRAWS": 200, "TEST_STAMPS": "late", "LD_PRELOAD": program("starving_gpu.so")}
    disguise = {"force_gl_renderer": "a GPU"}
    script = ["--at", "2:freeze; profile a.json; screenshot hud.png; resume"]
    script += ["--at", "4:profile b.json; quit"]
    result = vhud(*script, program("many_draws"), env=APIS["core"] | env | disguise)
    first, second = read_json("a.json"), read_json("b.json")
    assert (first["timer"], first["timer_changed"]) == ("finish", True)
    assert (second["timer"], second["timer_changed"]) == ("finish", False)
    assert result.err.count("the profile starts again with the timer 'finish'") == 1
    assert Picture("hud.png").shows("queries missed work")


def test_the_screen_ranks_the_draws_and_names_the_timer():
    vhud("--at", "3:freeze; profile; rank first; screenshot hud.png; quit", APP)
    hud = Picture("hud.png")
    assert hud.shows("4 of 9") and hud.shows("timer: ") and hud.shows("estimated")
    assert hud.find_all("draw 4")[0][1] < hud.find_all("6 draws")[0][1]


def test_a_large_bucket_leaves_room_for_the_others():
    script = "3:freeze; profile; draw 1; screenshot hud.png; quit"
    vhud("--at", script, program("batch_sizes"))
    assert Picture("hud.png").shows("and 3 more")


@pytest.mark.core
def test_clears_are_timed_and_everything_is_totalled_by_target():
    frozen("known_coverage", "profile a.json")
    profile = read_json("a.json")
    assert [(each["call"], each["after_draw"]) for each in profile["others"]] == [
        ("glClear", 0)
    ] * 2
    assert sorted(each["draws"] for each in profile["targets"]) == [1, 6]
    total_ms = profile["draws_ms"] + profile["others_ms"]
    for key in ("targets", "groups"):
        assert sum(each["ms"] for each in profile[key]) == pytest.approx(total_ms)


@pytest.mark.core
@pytest.mark.parametrize("api", APIS)
def test_shaded_pixels_and_overdraw(api):
    frozen("known_coverage", "profile a.json", APIS[api])
    profile = read_json("a.json")
    window, quarter = 640 * 480, 320 * 240
    pixels = [quarter, window - quarter, 100 * 50, quarter, 0, 64 * 32, 160 * 120]
    assert [draw["pixels"] for draw in profile["draws"]] == pixels
    assert [draw["index"] for draw in profile["draws"] if draw["may_discard"]] == [4]
    assert profile["overdraw"] == pytest.approx(sum(pixels) / (window + 64 * 32))


@pytest.mark.core
@pytest.mark.parametrize("env", [{}, {"MESA_GLES_VERSION_OVERRIDE": "3.0"}, APIS["core"]], ids=str)
def test_every_way_of_counting_pixels_is_exact(env):
    frozen("crowded_coverage", "profile a.json", env | SMALL)
    profile = read_json("a.json")
    corner = 32 * 24
    specks = [2 * (1 + i % 7) for i in range(700)]
    blends = "MESA_GLES_VERSION_OVERRIDE" in env or (drivers.NAME == "virgl" and not env)
    layers = None if blends else 300 * corner
    pixels = [*specks, layers, corner, 320 * 240 - corner, 32 * 32, 64 * 64 - 32 * 32]
    assert [draw["pixels"] for draw in profile["draws"]] == pixels
    assert [other["kind"] for other in profile["others"]] == ["clear"] * 3 + ["resolve"]
    ranks = [event["rank"] for event in profile["draws"] + profile["others"]]
    assert sorted(ranks) == list(range(1, 710))


@pytest.mark.exclusive
@pytest.mark.parametrize(
    "plant, kind, bound", [("compute", "dispatch", "compute"), ("blit", "blit", "transfer")]
)
def test_other_events_are_ranked_with_the_draws(plant, kind, bound):
    script = "3:freeze; profile a.json; rank first; screenshot hud.png; quit"
    vhud("--at", script, PLANTED, env=planted(plant) | {"TEST_STRENGTH": 6})
    profile = read_json("a.json")
    totals = {name: total["ms"] for name, total in profile["totals"].items()}
    assert totals.pop("whole") == profile["frame_ms"] == pytest.approx(sum(totals.values()), 0.01)
    assert max(totals, key=totals.get) == bound
    costliest = min(profile["others"], key=lambda other: other["rank"])
    assert (costliest["kind"], costliest["bound"]) == (kind, bound)
    hud = Picture("hud.png")
    assert hud.shows(f"{kind} a") and hud.shows(bound)


def test_buckets_regroup_without_new_timing():
    script = "profile; bucket-by raster off; what-if a.json; bucket-by program off; what-if b.json"
    frozen("one_heavy_draw", script, SMALL)
    by_program, as_one = read_json("a.json"), read_json("b.json")
    assert [bucket["draws"] for bucket in by_program["buckets"]] == [[4], [1, 2, 3, 5, 6, 7, 8, 9]]
    assert by_program["buckets"][1]["raster"] is None, "its draws differ in that"
    assert [bucket["draws"] for bucket in as_one["buckets"]] == [list(range(1, 10))]
    assert as_one["criteria"] == ["textures", "target"]
    assert as_one["draws_ms"] == by_program["draws_ms"]


def test_selecting_a_bucket_selects_its_draw_in_the_debugger():
    frozen("one_heavy_draw", "profile; bucket first; inspect a.json", SMALL)
    assert read_json("a.json")["draw"]["index"] == 4


def test_what_if_the_bucket_were_skipped():
    frozen("one_heavy_draw", "what-if a.json; screenshot hud.png")
    profile = read_json("a.json")
    what_if = profile["what_if"]
    assert what_if["bucket"] == profile["buckets"][0]["id"]
    assert what_if["skipped"]["frame_ms"] < what_if["as_is"]["frame_ms"] / 3
    assert what_if["2x2"]["frame_ms"] is None, "it has no textures"
    assert what_if["edited"]["frame_ms"] is None
    assert Picture("hud.png").shows("what if")
    assert not Picture("hud.png").shows("may uncover")


def test_a_bucket_that_hides_others_is_told_by_a_flat_shader():
    frozen("hides_a_heavy_draw", "what-if a.json; screenshot hud.png")
    profile = read_json("a.json")
    what_if = profile["what_if"]
    assert profile["buckets"][0]["draws"] == [1]
    assert what_if["skipped"]["frame_ms"] > what_if["as_is"]["frame_ms"]
    assert what_if["flat_shader"]["frame_ms"] < what_if["as_is"]["frame_ms"] / 3
    assert Picture("hud.png").shows("may uncover other draws")


def test_what_if_its_shader_were_edited():
    frozen("one_heavy_draw", "draw 4; shader save edits", SMALL)
    (shader,) = Path("edits").glob("*.frag")
    shader.write_text(shader.read_text().replace("i < 120", "i < 1"))
    script = "profile; draw 4; shader load edits; what-if a.json; shader reset"
    frozen("one_heavy_draw", script, SMALL)
    what_if = read_json("a.json")["what_if"]
    assert what_if["edited"]["frame_ms"] < what_if["as_is"]["frame_ms"] / 3


@pytest.mark.exclusive
def test_what_if_its_textures_were_tiny():
    scene = {"TEST_PLANT": "texture", "TEST_STRENGTH": 10, "TEST_SEED": 401}
    vhud("--at", "3:what-if a.json; quit", PLANTED, env=scene)
    what_if = read_json("a.json")["what_if"]
    assert what_if["2x2"]["frame_ms"] < what_if["as_is"]["frame_ms"] / 3


@pytest.mark.parametrize("size", ["800x600", "1280x720"])
def test_the_screen_has_the_sums_and_the_graphs(size):
    frozen("known_coverage", "profile; draw 2; screenshot hud.png", {"TEST_SIZE": size})
    hud = Picture("hud.png")
    wanted = ["whole frame", "timed apart", "overdraw", "buckets by", "fragment", "pixels"]
    assert [text for text in wanted if not hud.shows(text)] == []


def test_an_experiment_is_named_even_in_a_small_window():
    script = "experiment 2x2 on; profile; page 1; screenshot hud.png; experiment 2x2 off"
    frozen("known_coverage", script, {"TEST_SIZE": "640x540"})
    assert Picture("hud.png").under("picture only", 12) == "2x2 textures"
    frozen("known_coverage", script)
    assert Picture("hud.png").shows("buckets by") and Picture("hud.png").shows("2x2 textures")


def test_the_help_is_whole_or_says_that_it_is_not():
    script = "profile; panel help on; screenshot hud.png"
    frozen("known_coverage", script)
    assert Picture("hud.png").shows("give the keys back")
    frozen("known_coverage", f"{script}; page next; screenshot more.png", {"TEST_SIZE": "640x300"})
    assert Picture("hud.png").line_of("> shows").split()[1] == "more"
    assert Picture("more.png").shows("keys") and not Picture("more.png").shows("give the keys back")


@pytest.mark.core
def test_a_frame_with_no_draws_has_an_empty_profile():
    env = {"TEST_DRAWS": 0}
    frozen("many_draws", "profile a.json; screenshot hud.png", env)
    profile = read_json("a.json")
    assert (profile["draws"], profile["buckets"], profile["complete"]) == ([], [], True)
    result = vhud("--at", "3:what-if; quit", program("many_draws"), env=env, status=1)
    assert "the frame has no draws" in result.err


def test_esc_cancels_and_keeps_the_early_ranking():
    env = {"TEST_DRAWS": 50000, "TEST_FRAMES": 0}
    with Wayland() as display, Running(VHUD, program("many_draws"), env=display.env | env):
        display.wait_to_show("controls")
        display.press("F9", "p")
        display.wait_to_show("buckets by", "timing every draw")
        display.press("Escape")
        display.wait_to_show("unfinished")
        display.wait_to_lose("timing every draw")


def test_space_ends_a_profile_and_the_esc_after_it_gives_the_keys_back():
    env = {"TEST_DRAWS": 50000, "TEST_FRAMES": 0}
    with Wayland() as display, Running(VHUD, program("many_draws"), env=display.env | env):
        display.wait_to_show("controls")
        display.press("F9", "p")
        display.wait_to_show("timing every draw")
        display.press("space", "Escape")
        display.wait_to_show("F9 controls")
