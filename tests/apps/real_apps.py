"""The real apps that vhud is tried on."""

import os
import shutil
from dataclasses import dataclass, field
from pathlib import Path

HERE = Path(__file__).parent
LOADING_S = 300
BOTH = ("wayland", "x11")
SDL = {
    "wayland": {"SDL_VIDEODRIVER": "wayland"},
    "x11": {"SDL_VIDEODRIVER": "x11"},
    "pbuffer": {"SDL_VIDEODRIVER": "offscreen"},
}
QT = {"wayland": {"QT_QPA_PLATFORM": "wayland"}, "x11": {"QT_QPA_PLATFORM": "xcb"}}


@dataclass
class App:
    name: str
    command: str
    servers: tuple = BOTH
    is_light: bool = False  # runs with the normal suite
    frames: int = 60  # how many are compared with apitrace
    uses_glx: bool = True  # on X11
    env: dict = field(default_factory=dict)
    env_by_server: dict = field(default_factory=dict)


def _glmark2():
    scenes = ["ideas", "terrain", "shadow", "desktop:effect=blur", "buffer:update-method=map"]
    builds = {"-es2-wayland": "wayland", "-es2": "x11", "-wayland": "wayland", "": "x11"}
    for scene in scenes:
        for suffix, server in builds.items():
            yield App(
                f"glmark2{suffix} {scene}",
                f"glmark2{suffix} -b {scene}:duration=600",
                (server,),
                is_light=scene in ("ideas", "shadow") and "es2" not in suffix,
                frames=20,
                uses_glx=not suffix,
            )


MPV = (
    "mpv --no-config --really-quiet --vo=gpu --gpu-api=opengl --gpu-sw --ao=null "
    "av://lavfi:testsrc=size=800x600"
)
OPENARENA = (
    "/usr/lib/ioquake3/ioquake3 +set com_basegame baseoa +set fs_basepath /usr/lib/openarena "
    "+set com_hunkmegs 256 +set net_enabled 0 +set s_initsound 0 +set r_fullscreen 0 "
    "+set r_mode 4 +set cl_renderer opengl1 +set timedemo 1 +demo demo088-test1"
)
# With anisotropic filtering, llvmpipe takes minutes over some of its frames.
SUPERTUXKART = (
    "/usr/games/supertuxkart --profile-time=600 --track=lighthouse --numkarts=2 "
    "--screensize=800x600 --windowed --no-sound --seed=1 --xmas=2 --disable-dynamic-lights "
    "--disable-texture-compression --disable-hd-textures --anisotropic=0"
)
LOVE = f"love {HERE / 'love'}"

APPS = [
    *_glmark2(),
    App("es2gears_wayland", "es2gears_wayland", ("wayland",), is_light=True),
    App("es2gears_x11", "es2gears_x11", ("x11",), is_light=True, uses_glx=False),
    App("weston-simple-egl", "weston-simple-egl", ("wayland",), is_light=True),
    App("glxgears", "glxgears", ("x11",), is_light=True),
    App("LÖVE", LOVE, is_light=True, env_by_server=SDL),
    App("LÖVE on GLES", LOVE, env={"LOVE_GRAPHICS_USE_OPENGLES": 1}, env_by_server=SDL),
    App("mpv", MPV, uses_glx=False),
    App("mpv on GLES", MPV + " --opengl-es=yes", uses_glx=False),
    App("Qt Quick", f"/usr/lib/qt5/bin/qmlscene {HERE / 'tiles.qml'}", env_by_server=QT),
    App("OpenArena", OPENARENA, frames=200, env_by_server=SDL),
    App("SuperTuxKart", SUPERTUXKART, frames=100, env_by_server=SDL),
]
PYGLET = App("pyglet", f"/usr/bin/python3 -B {HERE / 'pyglet_shapes.py'}", ("x11",))
MINETEST = App(
    "Minetest",
    "/usr/games/minetest --config minetest.conf --world world --go",
    ("x11",),
    frames=200,
)
MINETEST_SETTINGS = """
screen_w = 800
screen_h = 600
enable_sound = false
enable_clouds = false
bind_address = 127.0.0.1
ipv6_server = false
mg_name = singlenode
fps_max = 20
"""


def make_minetest_world():
    shutil.copytree(HERE / "minetest", "world/worldmods/looks")
    Path("world/world.mt").write_text("gameid = devtest\n")
    Path("minetest.conf").write_text(MINETEST_SETTINGS)


def sandbox(app, display):
    """No network, no sound, and a home of its own."""
    quiet = {"HOME": Path.cwd(), "SDL_AUDIODRIVER": "dummy", "ALSOFT_DRIVERS": "null"}
    quiet["XDG_CACHE_HOME"] = None
    env = display.env | quiet | app.env | app.env_by_server.get(display.name, {})
    offline = ["unshare", "-n" if os.geteuid() == 0 else "-rn"]
    # Minetest's client reaches its server over the loopback.
    return [] if app.is_light or app is MINETEST else offline, env
