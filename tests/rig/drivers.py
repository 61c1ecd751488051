"""Drivers other than the system's default. TEST_DRIVER names the one that every app gets."""

import os
import platform
from dataclasses import dataclass, field

from .paths import BUILD


@dataclass
class Driver:
    renderer: str  # a pattern for GL_RENDERER and GL_VERSION, joined by a space
    env: dict = field(default_factory=dict)
    left_out: dict = field(default_factory=dict)  # part of a test's name: why the app alone fails


def unpacked(architecture):
    """Where scripts/unpack-drivers puts Mesa 25."""
    return BUILD / "drivers" / architecture


def mesa_25(libraries):
    return {
        "LD_LIBRARY_PATH": libraries,
        "LIBGL_DRIVERS_PATH": libraries / "dri",
        "GBM_BACKENDS_PATH": libraries / "gbm",
    }


def zink(lavapipe):
    """A pbuffer follows GALLIUM_DRIVER, and a window the loader's override."""
    return {
        "LIBGL_ALWAYS_SOFTWARE": 1,
        "VK_ICD_FILENAMES": lavapipe,
        "GALLIUM_DRIVER": "zink",
        "MESA_LOADER_DRIVER_OVERRIDE": "zink",
    }


LIBRARIES = unpacked("amd64") / "usr/lib/x86_64-linux-gnu"
MESA_25 = mesa_25(LIBRARIES)
SOFTWARE = {"LIBGL_ALWAYS_SOFTWARE": 1}
SYSTEM_LAVAPIPE = f"/usr/share/vulkan/icd.d/lvp_icd.{platform.machine()}.json"
DRIVERS = {
    "default": Driver(r"\w"),
    "zink": Driver(
        "^zink",
        zink(SYSTEM_LAVAPIPE),
        {"were_drawn_for[threads]": "the scene crashes without vhud too"},
    ),
    "llvmpipe-25": Driver("^llvmpipe.* Mesa 25", MESA_25 | SOFTWARE),
    "zink-25": Driver(
        "^zink.* Mesa 25", MESA_25 | zink(unpacked("amd64") / "usr/share/vulkan/icd.d/lvp_icd.json")
    ),
    "virgl": Driver(
        "^virgl.* Mesa 25",
        MESA_25 | SOFTWARE | {"GALLIUM_DRIVER": "virpipe"},
        {
            "meet_the_fence_race": "llvmpipe runs in the server",
            "persistent": "the scene hangs without vhud too",
            "uses_direct_state": "the scene needs GL 4.5",
        },
    ),
}
NAME = os.environ.get("TEST_DRIVER", "default")
assert NAME in DRIVERS, f"TEST_DRIVER must be one of {', '.join(DRIVERS)}"
CHOSEN = DRIVERS[NAME]
# For a server, which keeps the system's driver.
UNSET = dict.fromkeys(CHOSEN.env)
