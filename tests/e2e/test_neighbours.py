"""Libraries whose names clash with vhud's, other overlays, and what the app has set in EGL."""

import pytest
from rig import gpu
from rig.apitrace import draws_by_frame
from rig.paths import VHUD, program
from rig.processes import Running, assert_undisturbed, log_column, run, vhud
from rig.scenes import assert_gets_a_hud

MANGOHUD = "/usr/lib/x86_64-linux-gnu/mangohud/"
LINKED = [program("six_steps")]
LOOKS_UP = [program("looks_gl_up"), "dlsym"]


@pytest.mark.parametrize("opened", ["now", "lazy", "global"])
@pytest.mark.parametrize("plug_in", ["has", "uses", "bare"])
def test_a_plug_in_that_is_opened_late_keeps_its_own_names(plug_in, opened):
    env = {"TEST_PLUG_IN": program(f"{plug_in}_gl_pointers.so"), "TEST_OPEN": opened}
    app = [program("hosts_a_plug_in"), program("opens_plug_ins.so")]
    assert "its own draw" in assert_gets_a_hud(app, draws=1, env=env).out


@pytest.mark.parametrize("env", [{}, {"LD_BIND_NOW": 1}], ids=["lazy", "now"])
def test_a_linked_library_keeps_its_own_names_before_any_context(env):
    alone = run(program("uses_gl_pointers"), env=env)
    hosted = vhud(program("uses_gl_pointers"), env=env)
    assert hosted.out == alone.out and "viewport 9 and its own function" in alone.out
    assert hosted.err.splitlines() == hosted.messages


def with_preload(libraries, order, app):
    preload = f"{libraries} $LD_PRELOAD" if order == "ahead" else f"$LD_PRELOAD {libraries}"
    return ["sh", "-c", f'LD_PRELOAD="{preload}" exec "$@"', "sh", *app]


@pytest.mark.parametrize("order", ["ahead", "behind"])
@pytest.mark.parametrize(
    "overlay, app, draws, env",
    [
        ("dlsym_overlay.so", LINKED, 6, {}),
        ("dlsym_overlay.so", LINKED, 6, {"TEST_OVERLAY_FINDS": "next", "LD_BIND_NOW": 1}),
        ("dlsym_overlay.so", LOOKS_UP, 3, {}),
        ("private_dlsym_overlay.so", LOOKS_UP, 3, {}),
    ],
)
@pytest.mark.unsanitized
def test_vhud_and_another_dlsym_interposer_both_see_every_frame(order, overlay, app, draws, env):
    result = assert_gets_a_hud(with_preload(program(overlay), order, app), draws, env=env)
    assert result.out.count("the other overlay saw swap") == 8
    assert log_column("log.csv", "draws") == [draws] * 8


@pytest.mark.unsanitized
@pytest.mark.parametrize("order", ["ahead", "behind"])
def test_vhud_and_apitrace_both_see_every_frame(order):
    gpu.leave_out("it needs apitrace")
    tracer = "/usr/lib/x86_64-linux-gnu/apitrace/wrappers/egltrace.so"
    app = with_preload(tracer, order, LOOKS_UP)
    vhud("--mode", "hidden", "--log", "log.csv", *app, env={"TRACE_FILE": "app.trace"})
    assert log_column("log.csv", "draws") == draws_by_frame("app.trace")[:8] == [3] * 8


@pytest.mark.heavy
@pytest.mark.unsanitized
@pytest.mark.parametrize("order", ["ahead", "behind"])
@pytest.mark.parametrize("platform", ["x11", "glx"])
def test_vhud_and_mangohud_both_show(x11, platform, order):
    libraries = f"{MANGOHUD}libMangoHud_dlsym.so {MANGOHUD}libMangoHud.so"
    style = "position=bottom-right,background_color=FF00FF,background_alpha=1"
    env = {"MANGOHUD_CONFIG": style, "TEST_PLATFORM": platform, "TEST_API": "compat"}
    env |= x11.env | {"TEST_FRAMES": 0}
    with Running(VHUD, *with_preload(libraries, order, LINKED), env=env):
        x11.wait_until(
            lambda seen: (255, 0, 255) in seen.colors() and seen.under("draws", 6) == "6",
            "both overlays",
        )


@pytest.mark.parametrize(
    "options",
    [
        [],
        ["--mode", "compact"],
        ["--set", "timer=query", "--record", "run.vhud"],
        ["--frame-end", "finish"],
        ["--at", "3:freeze; screenshot frozen.png; resume"],
    ],
    ids=lambda options: " ".join(options)[:20],
)
def test_the_apps_callbacks_and_pending_errors_are_its_own(options):
    env = {"LD_PRELOAD": program("blob_cache.so")}
    result = assert_undisturbed(program("watches_egl"), *options, env=env)
    assert "error 3004, and then 3000" in result.out and "EGL reports 3004" in result.out
    assert "dlerror: no-such-library.so" in result.out and "the cache is read" in result.out
