"""Mesa falls back to llvmpipe in silence, so the tests make sure of the driver that they meet."""

import pytest
from rig import drivers
from rig.paths import program
from rig.scenes import assert_gets_a_hud, assert_ran_on

pytestmark = pytest.mark.core


def assert_gets_the_chosen_driver(env=None):
    assert_gets_a_hud(program("six_steps"), 6, "--record", "a.vhud", env=env)
    assert_ran_on(drivers.CHOSEN.renderer, "a.vhud")


def test_a_pbuffer_gets_the_chosen_driver():
    assert_gets_the_chosen_driver()


def test_a_window_gets_the_chosen_driver(stack):
    assert_gets_the_chosen_driver(stack.env)
