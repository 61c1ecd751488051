"""Seeded random commands, keys and resizes."""

import json
import random
import re
import socket

import pytest
from lengths import length
from rig.displays import DISPLAYS
from rig.keys import KEYS
from rig.paths import VHUD, program
from rig.processes import Running, run
from rig.waiting import TIMEOUT_S, wait_for

SEEDS = range(length(1, 6))
EXPERIMENTS = (
    "2x2 null-viewport no-draws flat-shader wireframe overdraw shader-map mip-colors no-blend "
    "no-filtering no-vsync"
).split()
PLACE = "{next,prev,first,last,1,3,99}"
# A word is picked from each pair of braces.
HARMLESS = [
    *("freeze", "freeze", "resume", "freeze toggle", "status", "mark monkey"),
    "mode {dashboard,console,debugger,profiler,compact,hidden}",
    "panel {info,timing,units,batches,memory,scopes,calls,verdict,help} toggle",
    *(f"{name} {PLACE}" for name in "draw draw pass warning rank bucket scroll".split()),
    "{inspector,attachment,texture,level,layer,channel,sort} {next,prev}",
    *("zoom {in,out}", "cursor {0,7,9999} {0,5}", "highlight toggle", "pixel {0,9} 9 a.json"),
    *("{screenshot,target,picture} a.png", "{inspect,console save} a.json", "console clear"),
    *("record toggle a.vhud", "save-last b.vhud", "bucket-by {program,target} toggle"),
    *("view {main,depth,color7,1,99} {0,9} {0,9}", "describe {frame,draw,draw,profile,shaders}"),
]
RARE = ["profile", "what-if"]
ALTERING = [f"experiment {{{','.join(EXPERIMENTS)}}} toggle", "shader {save,load} shaders"]
CALM = "; ".join(
    ["resume", "shader reset", "speed 1", *(f"experiment {name} off" for name in EXPERIMENTS)]
)


class Monkey:
    def __init__(self, seed, app, sockets):
        self.random = random.Random(seed)
        path = sockets / f"{app.process.pid}.sock"
        wait_for(path.exists, "the socket")
        self.client = socket.socket(socket.AF_UNIX)
        self.client.settimeout(TIMEOUT_S)
        self.client.connect(str(path))
        self.replies = self.client.makefile()

    def send(self, line):
        """A command may fail, but it must be understood, and answered."""
        self.client.sendall(f"{line}\n".encode())
        replies = []
        while (reply := self.replies.readline()) != "\n":
            assert reply, f"the app ended at {line!r}"
            replies.append(json.loads(reply))
            assert replies[-1]["command"], reply
        return replies

    def command(self, choices):
        chosen = self.random.choice(RARE if self.random.random() < 0.01 else choices)
        self.send(re.sub(r"{(.*?)}", lambda set: self.random.choice(set[1].split(",")), chosen))

    def calm_down(self):
        """Returns the number of a frame that is past it all."""
        for command in CALM.split("; "):
            self.send(command)
        return self.send("status")[0]["frame"] + 3


def frames_of(output):
    return re.findall(r"frame \d+ pixels .*\nerrors .*\n", output)


@pytest.mark.threads
@pytest.mark.parametrize("seed", SEEDS)
@pytest.mark.parametrize(
    "scene", length(["accumulates"], ["accumulates", "gpu_writes", "uploads_mid_frame"])
)
def test_commands_change_no_frame(scene, seed, sockets):
    env = {"TEST_SIZE": "200x150"}
    with Running(
        VHUD, program(scene), env=env | {"TEST_FRAMES": 10**9, "TEST_REST_MS": 5}
    ) as app:
        monkey = Monkey(seed, app, sockets)
        for _ in range(length(120, 400)):
            monkey.command(HARMLESS)
        last = monkey.calm_down()
        app.wait_for_output(f"frame {last + 1} ")
    assert frames_of(app.out)[:last] == frames_of(
        run(program(scene), env=env | {"TEST_FRAMES": last}).out
    )


@pytest.mark.parametrize("seed", SEEDS)
@pytest.mark.parametrize("server", length(["x11"], list(DISPLAYS)))
def test_keys_resizes_and_experiments_leave_no_trace(server, seed, sockets):
    size = (480, 360)
    env = {"TEST_SIZE": "%dx%d" % size}
    keys = [key for key in KEYS if key not in ("shift", "ctrl", "CapsLock")]
    with DISPLAYS[server](size) as display, Running(
        VHUD,
        program("six_steps"),
        env=display.env | env | {"TEST_FRAMES": 10**9, "TEST_REST_MS": 10},
    ) as app:
        monkey = Monkey(seed, app, sockets)
        app.wait_for_output("frame 3 ")
        display.focus()
        choose = monkey.random
        for _ in range(length(60, 300)):
            monkey.send("keyboard on")
            monkey.command(HARMLESS + ALTERING * 3)
            # A diagnosis or a profile would take most of the time.
            key = choose.choice([key for key in keys if key not in "dpy" or choose.random() < 0.1])
            display.press(choose.choice(["", "", "shift+"]) + key)
            if choose.random() < 0.1:
                display.resize_window(choose.randint(1, 700), choose.randint(1, 500))
            elif choose.random() < 0.2:
                display.move(choose.randrange(size[0]), choose.randrange(size[1]))
                display.click()
        expected = frames_of(run(program("six_steps"), env=env).out)[-1].split()[2:6]

        def is_as_it_was():
            # Each time, since sway lets a floating window keep the size of a late frame.
            display.resize_window(*size)
            last = monkey.calm_down()

            def has_moved_on():
                # A key that is still on its way may freeze the app again.
                monkey.calm_down()
                return f"frame {last + 1} " in app.out

            wait_for(has_moved_on, "frames")
            return frames_of(app.out)[-1].split()[2:6] == expected

        wait_for(is_as_it_was, "the app's own picture")
