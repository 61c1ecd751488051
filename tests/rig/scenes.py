"""The checks that most small programs get."""

import re

from .paths import program
from .pictures import Picture
from .processes import assert_undisturbed, log_column, vhud
from .recordings import Recording

GLES_2 = {"MESA_GLES_VERSION_OVERRIDE": "2.0"}
# With no end a scene observes nothing, so all its GL calls are its own.
FLAT_OUT = {"TEST_FRAMES": 0, "TEST_REST_MS": 0}
# Too large for the HUD to show one panel at a time.
ROOMY = {"TEST_SIZE": "800x600"}
# In a short run on a small surface, optimising its shaders takes llvmpipe longer than it saves.
UNOPTIMIZED = {"GALLIVM_PERF": "nopt"}
COMPAT = {"TEST_API": "compat"}
APIS = {
    "es": {},
    "es2.0": GLES_2,
    "core": {"TEST_API": "core"},
    "compat": COMPAT,
    "gl2.1": COMPAT | {"MESA_GL_VERSION_OVERRIDE": "2.1"},
}
UNITS = ["vertex", "fragment", "texture", "raster"]
# Each plant of planted_bottleneck, with the verdict that it should get.
PLANTS = {
    **{name: name for name in [*UNITS, "cpu", "driver", "limiter", "compute"]},
    **dict.fromkeys(["clear", "blit", "resolve", "mipmap", "upload"], "transfer"),
    **dict.fromkeys(["sleep", "lock", "io"], "blocked"),
    "worker": "cpu",
    "spin": "limiter",
    "cached": "fragment",
}


def planted(plant, number=0):
    """One of the benchmark's scenes of planted_bottleneck. The seed sets place and strength."""
    seed = 100 * list(PLANTS).index(plant) + number
    return {"TEST_PLANT": plant, "TEST_SEED": seed, "TEST_FRAMES": 0}


def mixed(plant, second, percent, number=0):
    """The second plant takes that share of the first's time. Both far outweigh the other draws."""
    added = {"TEST_SECOND": second, "TEST_SECOND_PERCENT": percent, "TEST_STRENGTH": 4}
    return planted(plant, number) | added


def planted_draw(printed):
    return int(re.findall(r"^draw (\d+) of", printed, re.MULTILINE)[0])


def assert_gets_a_hud(app, draws, *options, env=None):
    """The app observes nothing of vhud, and the fifth frame has a HUD that shows its draws."""
    script = ["--log", "log.csv", "--at", "5:screenshot hud.png"]
    result = assert_undisturbed(app, *options, *script, env=env)
    assert Picture("hud.png").under("draws", 6) == str(draws)
    assert log_column("log.csv", "draws")[4] == draws
    return result


def assert_passes_a_newer_command(*command, env):
    """For looks_gl_up on the null driver, with TEST_NEWER."""
    out = vhud("--mode", "hidden", "--log", "log.csv", *command, env=env).out
    assert f"mixes 1 2 3 4 5 6 7 8 {1 << 40} 0.5 1.5 2.5 3.5 4.5 5.5 6.5 7.5 8.5\nmixed 9\n" in out
    assert log_column("log.csv", "gl_calls") == [4, 4, 4, 4, 5, 4, 4, 4]
    assert log_column("log.csv", "draws") == [3, 3, 3, 3, None, 3, 3, 3]


def assert_ran_on(renderer, recording):
    about = Recording(recording).about
    assert re.search(renderer, f"{about['gpu']} {about['driver']}")


def frozen(scene, commands, env=None, frame=3):
    """Runs the commands on a frozen frame, which the app must not notice."""
    script = f"{frame}:freeze; {commands}; resume"
    return assert_undisturbed(program(scene), "--at", script, env=env)
