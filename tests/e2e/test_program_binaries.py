"""Programs that the app loads as binaries, and the cache of their sources."""

import os
import stat
from pathlib import Path

import pytest
from rig.displays import Wayland
from rig.paths import VHUD, program
from rig.pictures import Picture
from rig.processes import Running, assert_undisturbed, read_json, run, vhud
from rig.scenes import APIS

APP = program("caches_programs")
FOLDER = Path("cache/vhud/program-sources")
RECOMPILE = ["--set", "program_binaries=recompile"]
REMEDY = "restart with --set program_binaries=recompile"
GREEN = (0, 255, 0)


@pytest.fixture
def env():
    """Mesa has no binary format without a cache of its own."""
    return {
        "XDG_CACHE_HOME": Path("cache").resolve(),
        "MESA_SHADER_CACHE_DIR": Path("mesa").resolve(),
        "MESA_SHADER_CACHE_DISABLE": "false",
    }


def launch(env, *options):
    """How the app got its program, and what vhud knows of that."""
    done = vhud(*options, "--at", "2:freeze; draw 2; inspect a.json; resume", APP, env=env)
    assert not done.messages
    return done.out.splitlines()[0], read_json("a.json")["draw"]["program"]


def assert_known(launched, origin="loaded, error 0"):
    assert launched[0] == origin
    assert launched[1]["no_source"] is None
    assert "255.0 / 255.0" in launched[1]["fragment_source"]
    assert "attribute vec2 corner" in launched[1]["vertex_source"]


def assert_unknown(launched):
    assert launched[0] == "loaded, error 0"
    assert launched[1]["fragment_source"] is None
    assert launched[1]["no_source"]["cause"] == "unknown_binary"
    assert launched[1]["no_source"]["remedy"] == REMEDY


def is_flattened(env):
    vhud("--experiment", "flat-shader", "--at", "2:target a.png", APP, env=env)
    red, green, blue = Picture("a.png").at(0.75, 0.75)
    return red == green == blue


@pytest.mark.core
@pytest.mark.parametrize("way", ["plain", "oes", "resaves", "blanks"])
def test_a_second_launch_has_the_sources_of_the_first(env, way):
    env["TEST_WAY"] = way
    assert_known(launch(env), "compiled, error 0")
    assert_known(launch(env))
    assert is_flattened(env)


@pytest.mark.core
def test_the_app_notices_nothing(env):
    vhud(APP, env=env)
    assert_undisturbed(APP, "--at", "2:freeze; draw 2; resume", env=env | {"TEST_WAY": "resaves"})


def test_a_fetch_that_fails_keeps_its_error_and_teaches_nothing(env):
    assert launch(env | {"TEST_WAY": "short"})[0] == "compiled, error 502"
    assert_known(launch(env))


def test_another_binary_does_not_get_these_sources(env):
    vhud(APP, env=env)
    Path("program.bin").unlink()
    run(APP, env=env | {"TEST_GREEN": 254})
    assert_unknown(launch(env))


def test_a_loaded_program_can_be_edited_and_its_discards_are_seen(env):
    vhud(APP, env=env)
    vhud("--at", "2:freeze; draw 2; shader save shaders; resume", APP, env=env)
    (path,) = Path("shaders").glob("*.frag")
    path.write_text(path.read_text().replace("vec4(0.0,", "vec4(1.0,"))
    script = "2:freeze; draw 2; shader load shaders; target a.png; pixel 300 5 a.json; resume"
    vhud("--at", script, APP, env=env | {"TEST_SIZE": "320x240"})
    assert Picture("a.png").at(0.75, 0.75) == (255, 255, 0)
    assert read_json("a.json")["draws"][0]["rejected_by"] == "discard"
    assert read_json("a.json")["hides_discards"] is None


def test_the_cache_is_private_and_at_home_by_default(env):
    Path("home").mkdir()
    vhud(APP, env=env | {"XDG_CACHE_HOME": "relative", "HOME": Path("home").resolve()}, umask=0)
    made = sorted(Path("home/.cache/vhud").rglob("*"))
    modes = [stat.S_IMODE(path.stat().st_mode) for path in [Path("home/.cache/vhud"), *made]]
    assert modes == [0o700, 0o700, 0o600]


@pytest.mark.parametrize("hardship", ["off", "no home", "missing home", "a file", "another's"])
def test_without_the_disk_sources_last_for_one_launch(env, hardship):
    options = ["--set", "source_cache_mib=0"] if hardship == "off" else []
    if hardship.endswith("home"):
        home = Path("cache/home").resolve() if hardship == "missing home" else None
        env |= {"XDG_CACHE_HOME": None, "HOME": home}
    elif hardship == "a file":
        Path("cache").touch()
    elif hardship == "another's" and os.geteuid() == 0:
        Path("cache").mkdir()
        os.chown("cache", 65534, 65534)
    elif hardship == "another's":
        env["XDG_CACHE_HOME"] = "/"
    assert_known(launch(env | {"TEST_WAY": "at_once"}, *options), "compiled, error 0")
    assert not os.path.exists("cache/vhud") and not os.path.exists("cache/home")
    assert_unknown(launch(env, *options))


@pytest.mark.core
def test_recompile_refuses_only_what_is_unknown_or_damaged(env):
    run(APP, env=env)
    assert_unknown(launch(env))
    assert_known(launch(env, *RECOMPILE), "compiled, error 0")
    assert_known(launch(env, *RECOMPILE))
    (entry,) = FOLDER.iterdir()
    entry.write_bytes(entry.read_bytes().replace(b"255.0 /", b"111.0 /"))
    assert_unknown(launch(env))
    assert_known(launch(env, *RECOMPILE), "compiled, error 0")
    assert_known(launch(env))


@pytest.mark.parametrize(
    "name, is_frozen",
    [("flat-shader", False), ("flat-shader", True), ("overdraw", False), ("shader-map", False)],
)
def test_an_experiment_counts_the_draws_of_an_unknown_binary(env, name, is_frozen):
    run(APP, env=env)
    script = f"5:{'freeze; draw 2;' * is_frozen} screenshot hud.png; quit"
    done = vhud("--experiment", name, "--at", script, APP, env=env | {"TEST_SIZE": "1280x720"})
    assert len(done.messages) == 1 and REMEDY in done.err
    assert Picture("hud.png").shows("Not applied to 1 draw")
    assert Picture("hud.png").shows("program_binaries=recompile")


def test_the_debugger_names_the_remedy_for_an_unknown_binary(env):
    run(APP, env=env)
    script = "2:freeze; draw 2; pixel 300 5 a.json; shader save shaders; resume"
    done = vhud("--at", script, APP, env=env | {"TEST_SIZE": "320x240"}, status=None)
    assert any("no shaders to edit" in line and REMEDY in line for line in done.messages)
    assert read_json("a.json")["hides_discards"]["remedy"] == REMEDY


def profile(env):
    script = "2:freeze; profile; draw 2; what-if a.json; screenshot hud.png; quit"
    vhud("--at", script, APP, env=env | {"TEST_SIZE": "960x540"})
    return read_json("a.json")


def test_a_profile_of_a_loaded_program_has_every_unit(env):
    vhud(APP, env=env)
    figures = profile(env)
    assert None not in figures["draws"][1]["units"].values()
    assert figures["draws"][1]["may_discard"]
    assert figures["what_if"]["flat_shader"]["frame_ms"] is not None
    assert (figures["draws_without_flat_shader"], figures["no_flat_shader"]) == (0, None)


def test_a_profile_names_the_remedy_for_an_unknown_binary(env):
    run(APP, env=env)
    figures = profile(env)
    compiled, loaded = figures["draws"]
    assert compiled["no_flat_shader"] is None and compiled["units"]["raster"] is not None
    assert loaded["units"]["raster"] is None and loaded["units"]["fragment"] is None
    assert loaded["may_discard"]
    assert figures["what_if"]["flat_shader"]["frame_ms"] is None
    assert figures["draws_without_flat_shader"] == 1
    for part in (figures, loaded, figures["what_if"]):
        assert part["no_flat_shader"]["remedy"] == REMEDY
    assert Picture("hud.png").shows("program_binaries=recompile")


def test_the_unit_loads_name_the_remedy_for_an_unknown_binary(env):
    run(APP, env=env)
    with Wayland() as display:
        with Running(VHUD, APP, env=display.env | env | {"TEST_FRAMES": 0}):
            display.wait_to_show("sampled, because", "program_binaries=recompile")


def test_spirv_is_named_as_the_reason():
    script = "2:freeze; draw 1; inspect a.json; profile b.json; shader save shaders; resume"
    env = APIS["core"] | {"TEST_CASE": "spir-v", "TEST_SIZE": "64x48"}
    done = vhud("--at", script, program("replay/uses_extensions"), env=env, status=None)
    assert "no shaders to edit: it uses SPIR-V" in done.err
    assert read_json("a.json")["draw"]["program"]["no_source"]["cause"] == "spirv"
    draw = read_json("b.json")["draws"][0]
    assert draw["no_flat_shader"]["cause"] == "spirv" and draw["units"]["fragment"] is None


def test_a_pipeline_is_not_flattened_without_a_stage_of_unknown_source(env):
    env["TEST_WAY"] = "pipeline"
    run(APP, env=env)
    assert not is_flattened(env)
    assert Picture("a.png").at(0.75, 0.75) == GREEN
    vhud(*RECOMPILE, APP, env=env)
    assert is_flattened(env)
