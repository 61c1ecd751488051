"""The compact HUD is drawn in the app's own context, where that is safe."""

import pytest
from rig.paths import VHUD, program
from rig.pictures import Picture
from rig.processes import Running, assert_undisturbed, vhud
from rig.scenes import APIS

APP = program("swaps_in_a_state")
COMPACT = ["--mode", "compact", "--set", "input=none"]
WINDOW = {"LD_PRELOAD": program("pbuffer_window.so")}
# With no second context to be had, vhud says so unless the composite draws every frame.
NO_OTHER_WAY = {"LD_PRELOAD": f"{program('pbuffer_window.so')} {program('one_context_only.so')}"}


@pytest.mark.parametrize(
    "state, api",
    [*(("everything", api) for api in ("es", "core", "compat")), ("closed-query", "es")],
)
def test_it_draws_through_the_apps_state_and_puts_it_back(state, api):
    assert_undisturbed(APP, *COMPACT, env=NO_OTHER_WAY | APIS[api] | {"TEST_STATE": state})
    assert Picture("shown.ppm").shows("1 draw")


@pytest.mark.parametrize(
    "state, api",
    [
        *((state, "es") for state in ("open-query", "feedback", "indexed", "every-unit")),
        *((state, "es") for state in ("deleted-program", "unlinked-program", "unpack-buffer")),
        *((state, "es") for state in ("chosen-names", "asked-names", "stale-names")),
        ("lines", "core"),
    ],
)
def test_it_stands_back_where_it_could_do_harm(state, api):
    assert_undisturbed(APP, *COMPACT, env=WINDOW | APIS[api] | {"TEST_STATE": state})
    assert Picture("shown.ppm").shows("1 draw")


@pytest.mark.parametrize("position", ["top-left", "bottom-right"])
def test_it_looks_as_it_does_from_vhuds_own_context(position):
    def shown(setting):
        # Each frame is frozen, so none has a time that could differ.
        script = [f"--at={frame}:freeze; resume; experiment 2x2 on" for frame in range(1, 9)]
        options = ["--set", f"position={position}", "--set", f"composite={setting}", *script]
        vhud(*COMPACT, *options, "--at", "8:mark now", APP, env=WINDOW)
        return Picture("shown.ppm").pixels.astype(int)

    assert abs(shown("on") - shown("off")).max() <= 2


@pytest.mark.parametrize(
    "options, env",
    [(["--set", "composite=off"], {}), (["--mode", "dashboard"], {}), ([], APIS["es2.0"])],
)
def test_it_is_not_for_every_hud(options, env):
    result = vhud(*COMPACT, *options, APP, env=NO_OTHER_WAY | env)
    assert "the HUD is off" in result.err


def test_its_objects_go_with_the_compact_mode():
    env = NO_OTHER_WAY | {"TEST_STATE": "asked-names"}
    script = ["--at", "2:mode hidden", "--at", "8:mode compact"]
    assert_undisturbed(APP, *COMPACT, *script, env=env)
    assert Picture("shown.ppm").shows("1 draw")


def test_it_is_seen_in_a_real_window(stack):
    env = stack.env | {"TEST_FRAMES": 0}
    with Running(VHUD, "--mode", "compact", program("six_steps"), env=env) as app:
        stack.wait_to_show("6 draws")
    assert "vhud" not in app.err


def test_leaving_the_compact_mode_does_not_harm_a_sharing_context():
    script = ["--at", "6:mode hidden", "--at", "9:mode compact", "--at", "14:mode hidden"]
    app = program("hazards/alternates_contexts")
    assert_undisturbed(app, *COMPACT, *script, env=WINDOW | {"TEST_FRAMES": 20})
