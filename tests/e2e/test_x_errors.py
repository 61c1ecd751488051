"""The app's X errors reach its handler, and vhud's own never do."""

import pytest
from rig.paths import program
from rig.processes import assert_undisturbed, vhud

ALL_WELL = "made any 1, lost 0, late 0, foreign 0, handler kept 1\n"


@pytest.mark.parametrize("options", [[], ["--at", "5:freeze", "--at", "5:resume"]], ids=str)
@pytest.mark.parametrize("way", ["thread", "earlier"])
def test_the_handler_receives_the_apps_errors_and_no_others(x11, way, options):
    app = [program("events/makes_x_errors"), way]
    result = assert_undisturbed(app, *options, env=x11.env)
    assert result.out == ALL_WELL


@pytest.mark.parametrize("way", ["thread", "earlier"])
def test_vhuds_own_errors_never_reach_the_handler(x11, way):
    env = x11.env | {"LD_PRELOAD": program("events/errs_for_vhud.so")}
    result = vhud(program("events/makes_x_errors"), way, env=env)
    assert result.out == ALL_WELL
    assert "would not bind a second context" in result.err
