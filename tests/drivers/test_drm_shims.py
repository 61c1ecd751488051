"""Hardware drivers on Mesa's fake devices. Nothing is drawn, so only survival and counts tell."""

import pytest
from rig import cross
from rig.drivers import LIBRARIES, MESA_25, mesa_25, unpacked
from rig.paths import ROOT, VHUD, program
from rig.processes import log_column, read_json, run
from rig.scenes import assert_ran_on

pytestmark = pytest.mark.heavy

ARM_TREE = unpacked("arm64")
ARM_LIBRARIES = ARM_TREE / "usr/lib" / cross.AARCH64
R600 = {"RADEON_GPU_ID": "CAYMAN", "MESA_LOADER_DRIVER_OVERRIDE": "r600"}
# The shim, its choice of chip, and the renderer.
PC_GPUS = {
    "radeonsi-renoir": ("amdgpu", {"AMDGPU_GPU_ID": "renoir"}, "radeonsi, renoir"),
    "radeonsi-navi31": ("amdgpu", {"AMDGPU_GPU_ID": "navi31"}, "radeonsi, navi31"),
    "nouveau": ("nouveau", {}, "^NV"),
    "r600": ("radeon", R600, "CAYMAN"),
}
ARM_GPUS = {"v3d": "^V3D", "panfrost": "Panfrost", "freedreno": "^FD"}
# Draws and triangles.
SCENES = {"six_steps": (6, 12), "uploads_mid_frame": (5, 7)}
SCRIPT = [
    *("--log", "log.csv", "--record", "a.vhud", "--at", "2:screenshot hud.png"),
    *("--at", "3:freeze; draw 2; inspect frame.json; profile profile.json; resume"),
    *("--at", "5:mode compact"),
]
SMALL = {"TEST_SIZE": "320x240"}


def observed(result):
    """The pixels are whatever the memory held."""
    return [line.split(" pixels ")[0] for line in result.out.splitlines()]


def assert_survived(alone, hosted, scene, renderer):
    draws, triangles = SCENES[scene]
    assert_ran_on(renderer, "a.vhud")
    assert (observed(hosted), hosted.complaints) == (observed(alone), [])
    assert log_column("log.csv", "draws") == [draws] * 8
    assert log_column("log.csv", "triangles") == [triangles] * 8
    assert read_json("frame.json")["draws"] == draws
    profile = read_json("profile.json")
    assert profile["complete"] and len(profile["draws"]) == draws


@pytest.mark.parametrize("api", ["es", "core"])
@pytest.mark.parametrize("scene", SCENES)
@pytest.mark.parametrize("gpu", PC_GPUS)
def test_an_app_on_a_pc_driver_survives(gpu, scene, api):
    shim, chip, renderer = PC_GPUS[gpu]
    env = MESA_25 | SMALL | chip | {"TEST_API": api}
    env["LD_PRELOAD"] = LIBRARIES / f"lib{shim}_noop_drm_shim.so"
    app = program(scene)
    assert_survived(run(app, env=env), run(VHUD, *SCRIPT, app, env=env), scene, renderer)


def compile_for_arm(scene):
    support = [f"tests/programs/support/{name}.c" for name in ("observe", "paint", "runner")]
    window = ["demo/window/window.c", "demo/window/pbuffer.c"]
    sources = [ROOT / path for path in (f"tests/programs/scenes/{scene}.c", *support, *window)]
    libraries = [ARM_LIBRARIES / name for name in ("libEGL.so.1", "libGLESv2.so.2")]
    options = ["-D_GNU_SOURCE", "-I", ROOT, "-Wl,--allow-shlib-undefined", "-o", "app"]
    run(f"{cross.AARCH64}-gcc", *options, *sources, *cross.aarch64_archives(), *libraries)


def emulated(*preloads):
    """The variables are for the guest alone, so qemu sets them."""
    env = mesa_25(ARM_LIBRARIES) | {
        "LD_PRELOAD": ":".join(map(str, preloads)),
        "__EGL_VENDOR_LIBRARY_DIRS": ARM_TREE / "usr/share/glvnd/egl_vendor.d",
    }
    options = [word for name, value in env.items() for word in ("-E", f"{name}={value}")]
    return ["env", "-u", "LD_PRELOAD", "qemu-aarch64", "-L", ARM_TREE, *options, "app"]


@pytest.mark.parametrize("scene", SCENES)
@pytest.mark.parametrize("gpu", ARM_GPUS)
def test_an_app_on_an_arm_driver_survives(gpu, scene):
    library = cross.aarch64_library()
    compile_for_arm(scene)
    shim = ARM_LIBRARIES / f"lib{gpu}_noop_drm_shim.so"
    alone = run(*emulated(shim), env=SMALL)
    hosted = run(VHUD, *SCRIPT, *emulated(library, shim), env=SMALL)
    assert_survived(alone, hosted, scene, ARM_GPUS[gpu])
