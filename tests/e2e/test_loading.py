"""However the app finds GL, and whatever else is in its process."""

from pathlib import Path

import pytest
from rig.paths import program
from rig.processes import assert_undisturbed, log_column, run, vhud
from rig.scenes import assert_gets_a_hud

APP = program("six_steps")
HOST = program("hosts_a_plug_in")
OTHER_OVERLAY = program("other_overlay.so")


def test_the_loader_answers_the_program_as_without_vhud():
    assert_gets_a_hud(program("looks_around"), draws=2)


# A sanitizer wraps dlopen, which then no longer searches the caller's RUNPATH.
@pytest.mark.unsanitized
def test_gl_linked_only_by_a_local_plug_in_that_runpath_finds():
    assert_gets_a_hud([HOST, "looks_around_plug_in.so"], draws=2)


@pytest.mark.parametrize(
    "app", [[program("has_symbol_clashes")], [HOST, program("has_symbol_clashes_plug_in.so")]]
)
def test_the_apps_own_names_stay_its_own(app):
    assert_gets_a_hud(app, draws=1)


def test_an_existing_preload_is_kept_and_comes_after_vhud():
    result = assert_gets_a_hud(APP, draws=6, env={"LD_PRELOAD": OTHER_OVERLAY})
    assert "saw swap 8, and the clock read: 1" in result.out


def test_another_interposer_may_come_before_vhud():
    script = f'LD_PRELOAD="{OTHER_OVERLAY} $LD_PRELOAD" exec {APP}'
    assert "saw swap 8" in assert_gets_a_hud(["sh", "-c", script], draws=6).out


def test_an_app_built_with_address_sanitizer():
    # The driver has leaks of its own.
    assert_gets_a_hud(program("six_steps_asan"), draws=6, env={"ASAN_OPTIONS": "detect_leaks=0"})


@pytest.mark.parametrize("env", [{}, {"LD_BIND_NOW": 1}], ids=["lazy", "now"])
@pytest.mark.parametrize("app", [["true"], ["sh", "-c", "echo $0; ls /; exit 3"]], ids=str)
def test_a_process_without_gl_runs_as_ever_and_the_user_is_told(app, env):
    alone = run(*app, env=env, status=None)
    result = vhud(*app, env=env, status=alone.status)
    assert result.out == alone.out
    assert result.err.splitlines() == result.messages and len(result.messages) == 1
    for cause in ("no frame", "Vulkan", "static", "setuid", "sandbox", "RTLD_DEEPBIND"):
        assert cause in result.err


def test_a_static_program_is_named_as_the_cause():
    assert "a static program" in vhud(program("does_nothing")).err


def test_an_app_that_never_swaps_is_pointed_to_frame_end():
    assert "--frame-end finish, flush or clear" in vhud(program("never_swaps")).err


def test_a_launcher_script_passes_vhud_on():
    Path("game.sh").write_text(f'#!/bin/sh\ncd /\nuname >/dev/null\n{APP}\necho "ended $?"\n')
    Path("game.sh").chmod(0o755)
    assert_gets_a_hud("./game.sh", draws=6)


def test_two_renderers_never_write_one_file():
    options = ["--log", "log.csv", "--at", "4:screenshot hud.png"]
    result = assert_undisturbed([program("forks_renderers"), APP], *options)
    assert result.out.count("buffered") == result.out.count("exit handler") == 1
    logs = list(Path().glob("log*.csv"))
    assert len(logs) == 2 and Path("log.csv") in logs
    assert list(Path().glob("hud*.png")) == [Path("hud.png")]
    assert [log_column(log, "frame") for log in logs] == [list(range(1, 9))] * 2
