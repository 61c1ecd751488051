"""The counters beyond draws and triangles, and the panels that show them."""

from pathlib import Path

import pytest
from rig.displays import Wayland
from rig.paths import VHUD, program
from rig.pictures import Picture
from rig.processes import Running, assert_undisturbed, log_column, read_log, vhud
from rig.scenes import APIS, COMPAT, FLAT_OUT, ROOMY

APP = program("known_counts")
SQUARE_BYTES = 4096 * 2 * 4
WALL_BYTES = sum(4 * 4**level for level in range(9))
STEADY_GPU = APIS["core"] | {
    "LD_PRELOAD": program("steady_timestamps.so"),
    "force_gl_renderer": "A Card",
    "force_gl_names_reuse": "true",
}
QUERIES = ["--set", "timer=query"]


def screenshot(commands, *options, env=None, app=APP, frame=7):
    script = ["--at", f"1:{commands}", "--at", f"{frame}:screenshot hud.png; quit"]
    assert vhud(*options, *script, app, env=FLAT_OUT | ROOMY | (env or {})).messages == []
    return Picture("hud.png")


@pytest.mark.parametrize("api", ["es", "core", "compat"])
def test_each_counter_has_the_frames_own_figure(api):
    vhud("--frames", 8, "--log", "log.csv", APP, env=FLAT_OUT | APIS[api])
    row = read_log("log.csv")[-1]
    expected = {
        "draws": 3, "triangles": 4, "vertices": 7 + 15 + 12, "points": 7, "lines": 12,
        "instances": 6, "gl_calls": 18, "program_switches": 2, "texture_switches": 2,
        "target_switches": 2, "redundant_state": 4, "uploaded_bytes": 160, "read_back_bytes": 400,
        "texture_bytes_estimated": WALL_BYTES + 32 * 32 * 4,
        "buffer_bytes_estimated": SQUARE_BYTES + 1000, "renderbuffer_bytes_estimated": 0,
    }
    assert {name: int(row[name]) for name in expected} == expected


def test_objects_are_counted_as_they_come_and_go():
    assert_undisturbed(APP, "--log", "log.csv", "--at", "4:freeze; draw 1; resume")
    textures = log_column("log.csv", "texture_bytes_estimated")
    cube = 6 * (64 + 16) * 8
    assert [size - textures[0] for size in textures] == [0, 0, 0, cube, cube, 0, 0, 0]
    assert log_column("log.csv", "renderbuffer_bytes_estimated") == [0, 0, 0, 800, 800, 0, 0, 0]
    for name, count in {"textures_created": 1, "shaders_compiled": 2, "programs_linked": 1}.items():
        assert log_column("log.csv", name)[1:] == [0, 0, count, 0, 0, 0, 0]


def test_what_only_the_gpu_knows_is_unknown():
    vhud("--log", "log.csv", program("ways_to_draw"))
    row = read_log("log.csv")[6]
    assert (row["triangles"], row["vertices"], row["instances"]) == ("", "", "")


def test_the_parts_of_a_frame_stay_within_it():
    vhud("--frames", 8, "--log", "log.csv", APP, env=FLAT_OUT)
    rows = [row for row in read_log("log.csv") if row["frame_ms"]]
    assert any(row["driver_ms"] for row in rows) and any(row["gpu_ms_estimated"] for row in rows)
    assert any(row["rss_bytes"] for row in read_log("log.csv"))
    for row in rows:
        ms = {name: float(cell or 0) for name, cell in row.items()}
        assert ms["driver_ms"] + ms["wait_ms"] + ms["hud_ms"] <= ms["frame_ms"] + 0.01
        assert 0 < ms["thread_cpu_ms"] and ms["present_ms"] <= ms["wait_ms"]


def test_a_hidden_hud_times_no_calls():
    vhud("--mode", "hidden", "--log", "log.csv", APP)
    assert [row["driver_ms"] + row["gpu_ms_estimated"] for row in read_log("log.csv")] == [""] * 8


def test_timestamps_are_read_only_once_they_are_ready():
    assert_undisturbed(APP, *QUERIES, "--log", "log.csv", env=STEADY_GPU)
    times = [row["gpu_ms_estimated"] for row in read_log("log.csv")]
    assert times[:2] == ["", ""] and set(times) == {"", "0.002"}
    hud = screenshot("panel scopes on", *QUERIES, env=STEADY_GPU | {"TEST_STEP_US": 2000})
    assert hud.shows("GPU timestamps") and hud.line_of("mirror").endswith("2.00 ms")
    assert hud.line_of("whole frame").endswith("8.00 ms")


def test_a_gpu_time_far_beyond_its_frame_is_not_given():
    vhud(*QUERIES, "--log", "log.csv", APP, env=STEADY_GPU | {"TEST_STEP_US": 9000000})
    assert not any(row["gpu_ms_estimated"] for row in read_log("log.csv"))


def test_pipeline_statistics_are_counted_where_the_driver_has_them():
    options = ["--set", "statistics=always", "--log", "log.csv"]
    assert_undisturbed(program("six_steps"), *options, env=APIS["core"])
    assert set(log_column("log.csv", "vertex_invocations")) - {None} == {24}
    assert set(log_column("log.csv", "clipper_inputs")) - {None} == {12}
    assert_undisturbed(program("six_steps"), *options)
    assert set(log_column("log.csv", "vertex_invocations")) == {None}


@pytest.mark.parametrize("query", ["samples", "statistics"])
def test_vhuds_queries_give_way_to_the_apps(query):
    options = ["--set", "timer=query", "--set", "statistics=always", "--at", "1:panel scopes on"]
    env = COMPAT | {"TEST_QUERY": query, "TEST_SIZE": "160x120"}
    assert_undisturbed(program("chooses_query_names"), *options, env=env)


def test_no_result_is_read_while_the_app_has_a_query_buffer_bound():
    options = ["--set", "timer=query", "--set", "statistics=always", "--log", "log.csv"]
    env = APIS["core"] | {"TEST_FRAMES": "12"}
    assert_undisturbed(program("keeps_a_query_buffer"), *options, env=env)
    rows = read_log("log.csv")
    assert not any(row["gpu_ms_estimated"] + row["vertex_invocations"] for row in rows[3:7])
    assert any(row["vertex_invocations"] for row in rows[7:])


def test_timestamps_that_fail_the_calibration_give_no_gpu_time():
    vhud("--log", "log.csv", APP, env=STEADY_GPU)
    assert not any(row["gpu_ms_estimated"] for row in read_log("log.csv"))


def test_the_timing_graph_has_four_lines():
    hud = screenshot("panel units off")
    assert all(map(hud.shows, ["driver", "CPU waits", "GPU idle", "≈ estimated", "frames by ms"]))
    assert hud.under("1% low", 8) == "n/a" and hud.under("elapsed", 7).startswith("0:0")


def test_a_figure_under_a_millisecond_leaves_its_label_whole():
    env = APIS["core"] | {"LD_PRELOAD": program("starving_gpu.so"), "TEST_DRAWS": 10}
    hud = screenshot("panel units off", *QUERIES, env=env, app=program("many_draws"), frame=20)
    assert hud.shows("GPU idle ≈0.")


def test_the_lows_wait_for_enough_frames():
    hud = screenshot("mode hidden", "--at", "110:mode dashboard", frame=110)
    assert hud.under("1% low", 8).endswith("fps") and hud.under("0.1% low", 8) == "n/a"


def test_the_memory_panel_names_the_largest_objects():
    hud = screenshot("panel memory on")
    assert hud.line_of("brick wall").split() == ["256×256", "RGBA", "≈341", "KiB"]
    assert hud.line_of("driver's memory") == "n/a" and hud.line_of("process RSS").endswith("MiB")


def test_nvml_gives_the_memory_of_the_apps_own_gpu():
    Path("libnvidia-ml.so.1").symlink_to(program("mock_nvml.so"))
    env = {"LD_LIBRARY_PATH": Path.cwd(), "force_gl_vendor": "NVIDIA Corporation"}
    env |= {"force_gl_renderer": "Busy Card/PCIe/SSE2", "TEST_FRAMES": 0}
    with Wayland() as display, Running(VHUD, "--set", "panels=memory", APP, env=display.env | env):
        display.wait_to_show("whole GPU (NVML)", "73.0 MiB")


def test_a_lamp_lights_for_what_was_just_made():
    def lit(frame):
        hud = screenshot("panel units off", frame=frame)
        x, y = hud.find_all("new")[0]
        starts = {"texture": 4, "buffer": 12, "shader": 19, "program": 26}
        row = hud.pixels[y + hud.font.height // 2].astype(int)
        is_warm = {
            name: row[x + at * hud.font.width] @ [1, 0, -1] > 30 for name, at in starts.items()
        }
        return [name for name in starts if is_warm[name]]

    assert lit(3) == []
    assert lit(4) == ["texture", "shader", "program"]


def test_calls_are_listed_and_sorted():
    def top_row(order):
        hud = screenshot(f"panel calls on; sort {order}", frame=3)
        x, y = hud.find_all("name")[0]
        assert hud.line_of("glUseProgram").split()[0] == "3"
        return hud.read(x, y + hud.font.line + hud.font.width // 3, 20).strip()

    assert top_row("count") == "glUseProgram"
    assert top_row("name") == "glBindBuffer"


@pytest.mark.parametrize(
    "groups, names",
    [("yes", ["by group", "reflection", "main view"]), ("no", ["mirror", "window"])],
)
def test_scopes_follow_the_groups_or_else_the_targets(groups, names):
    hud = screenshot("panel scopes on", env={"TEST_GROUPS": groups})
    assert [name for name in names if not hud.shows(name)] == []


def test_any_counters_can_share_a_graph():
    hud = screenshot("panel units off", "--set", "graph.1=gl_calls, uploaded_bytes, vertices")
    assert hud.after("GL calls", 6) == "18"
    assert hud.shows("160 B") and hud.after("vertices", 10) == "34"


def test_the_verdict_names_an_app_that_sleeps():
    hud = screenshot("panel units off", env={"TEST_REST_MS": 250}, frame=5)
    assert hud.shows("the app waiting outside GL")
