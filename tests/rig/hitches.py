"""Planting hitches, and reading what `vhud stutters` says of them."""

import json

from .paths import VHUD, program
from .processes import run, vhud

EVERY = 20

# The cause and the function of each way of has_hitches. The app waits for the GPU in end_frame.
TRUTH = {
    "compile": ("shader", "load_material"),
    "upload": ("upload", "stream_textures"),
    "small-uploads": ("upload", "stream_vertices"),
    "readback": ("readback", "take_photo"),
    "cpu": ("cpu", "find_paths"),
    "memcpy": ("cpu", "copy_level"),
    "plug-in": ("cpu", "run_script"),
    "sleep": ("blocked", "take_a_nap"),
    "lock": ("blocked", "lock_world"),
    "worker": ("blocked", "await_decoder"),
    "file": ("blocked", "save_game"),
    "pipe": ("blocked", "read_slow_stream"),
    "gpu": ("gpu", "end_frame"),
}


def stutters(path):
    listed = json.loads(vhud("stutters", path, "--json").out)["stutters"]
    return {stutter["frame"]: stutter for stutter in listed}


def plant(ways, *options, app="has_hitches", wrapper=(), env=None):
    """Saves the flight recorder. Pairs each way with its stutter, or with None."""
    last = EVERY * (len(ways) + 1) - 1
    told = {"TEST_WAYS": ",".join(ways), "TEST_EVERY": EVERY, "TEST_FRAMES": 0,
            "TEST_PLUG_IN": program("hitches/plug_in.so")}
    run(*wrapper, VHUD, *options, "--at", f"{last}:save-last last.vhud", "--frames", last,
        program(f"hitches/{app}"), env=told | (env or {}))
    found = stutters("last.vhud")
    return [(way, found.get(EVERY * number)) for number, way in enumerate(ways, 1)]


def functions(stutter):
    return [frame["function"] for frame in stutter["stack"]]
