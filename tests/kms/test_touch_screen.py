"""kmscube by touch alone, with a touch screen that the kernel's own evdev serves and grabs."""

from pathlib import Path

import pytest
from guest import Guest
from rig.evdev import ABS_MT_POSITION_X, BTN_TOUCH, EV_ABS, EV_KEY, Fingers
from rig.paths import TOOLS, VHUD
from rig.processes import read_log
from rig.touch import CORNER, Touching
from rig.waiting import wait_for

BOOT_S = 600
UP = (EV_KEY, BTN_TOUCH, 0)
# `od` stands for an app that reads the screen. kmscube ends when its standard input has anything.
COMMAND = f"""
mkfifo /run/silence
{TOOLS}/virtual_touch_screen 640 480 fed.bin &
until name=$(grep -l Touch /sys/class/input/event*/device/name); do sleep 0.2; done
node=$(echo $name | cut -d/ -f5)
printf 'I:1\\nE:ID_INPUT=1\\nE:ID_INPUT_TOUCHSCREEN=1\\n' \\
    >/run/udev/data/c$(cat /sys/class/input/$node/dev)
stdbuf -o0 od -v -An -tu2 -w24 /dev/input/$node >read.txt &
{VHUD} --mode hidden --log log.csv kmscube <>/run/silence >app.txt 2>&1
"""


class TouchGuest(Touching, Guest):
    def __init__(self, command):
        self.screen = Fingers(open("fed.bin", "wb", buffering=0), has_slots=True)
        super().__init__(command)


def touches_read():
    """The x of each finger that came down, and "up" for each that left."""
    whole_lines = Path("read.txt").read_text().split("\n")[:-1]
    rows = [tuple(map(int, line.split()[8:11])) for line in whole_lines]
    wanted = [row for row in rows if row[:2] == (EV_ABS, ABS_MT_POSITION_X) or row == UP]
    return ["up" if row == UP else row[2] for row in wanted]


@pytest.mark.heavy
def test_the_screen_is_grabbed_between_touches():
    with TouchGuest(COMMAND) as guest:
        wait_for(lambda: len(read_log("log.csv")) > 4, "the first frames", BOOT_S)
        guest.screen.tap(300, 200)
        guest.hold_corner_until("Freeze")
        wait_for(lambda: touches_read().count("up") == 2, "the gesture's end")
        guest.tap_on("Freeze")
        guest.tap_on("← draw")
        guest.tap_on("Resume")
        guest.wait_to_show("Freeze").save("hud.png")
        guest.hold_corner_until(without="Freeze")
        frames = len(read_log("log.csv"))
        wait_for(lambda: len(read_log("log.csv")) > frames + 5, "more frames")
        guest.screen.tap(500, 200)
        wait_for(lambda: touches_read().count("up") == 3, "the last touch")
        assert touches_read() == [300, "up", CORNER[0], "up", 500, "up"]
        assert "vhud: " not in Path("app.txt").read_text()
