"""An app that drives KMS itself, on a mock of the device. tests/kms has the real kernel."""

from pathlib import Path

import pytest
from rig.paths import program
from rig.pictures import Picture
from rig.processes import assert_undisturbed, run, vhud

APP = program("flips_planes")
MOCK = {"LD_PRELOAD": program("mock_kms.so"), "TEST_KMS": "atomic", "TEST_FRAMES": 5}
NO_KEYS = ["--set", "input=none"]
# A profile presents the frozen frame, to show its progress.
FREEZE = [*NO_KEYS, "--at", "3:freeze; profile; resume"]
APP_COLOR = (255, 64, 0)


@pytest.mark.parametrize("mode", ["dashboard", "compact"])
@pytest.mark.parametrize("fence", ["late", "early"])
def test_the_apps_fence_covers_the_hud(mode, fence):
    result = assert_undisturbed(APP, *NO_KEYS, "--mode", mode, env=MOCK | {"TEST_FENCE": fence})
    assert result.out.count("scanned out finished") == 5


@pytest.mark.parametrize(
    "client, planes",
    [("atomic", [0]), ("atomic", [2]), ("atomic", [0, 1]), ("legacy", [2]), ("old", [0])],
)
def test_a_frozen_frame_goes_to_the_planes_of_the_surface_and_no_others(client, planes):
    env = MOCK | {"TEST_KMS": client, "TEST_PLANES": sum(1 << plane for plane in planes)}
    assert_undisturbed(APP, *FREEZE, env=env)
    pictures = sorted(Path().glob("plane-*.ppm"))
    assert pictures == [Path(f"plane-{plane}.ppm") for plane in planes]
    assert all(APP_COLOR in Picture(path).colors() for path in pictures)


@pytest.mark.parametrize(
    "env, cause",
    [({"TEST_KMS": "picky"}, "refused vhud's buffer"), ({"TEST_PLANES": 0}, "no plane")],
)
def test_the_screen_is_left_alone_where_the_frame_cannot_be_shown(env, cause):
    hosted = vhud(*FREEZE, APP, env=MOCK | env)
    assert hosted.out == run(APP, env=MOCK | env).out
    assert cause in hosted.err and not list(Path().glob("plane-*.ppm"))
