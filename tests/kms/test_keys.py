"""Whose the machine's keyboard is, with the kernel's own evdev devices and virtual terminals."""

from pathlib import Path

import pytest
from guest import Guest
from rig.paths import VHUD, program
from rig.processes import read_log
from rig.waiting import wait_for

BOOT_S = 600
# `od` stands for an app that reads the keyboard. kmscube ends when its standard input has anything.
COMMAND = f"""
mkfifo /run/silence
keyboard=$(grep -l Keyboard /sys/class/input/event*/device/name | cut -d/ -f5 | tail -1)
stdbuf -o0 od -v -An -tu2 -w24 /dev/input/$keyboard >keys.txt &
TEST_PLATFORM=pbuffer TEST_FRAMES=0 TEST_REST_MS=500 TEST_SIZE=64x64 \\
    {VHUD} --log job.csv {program("six_steps")} >job.txt 2>&1 &
{VHUD} --log log.csv kmscube <>/run/silence >app.txt 2>&1 &
for terminal in 2 1; do
    until [ -e to-$terminal ]; do sleep 0.2; done
    busybox chvt $terminal
    touch on-$terminal
done
wait
"""


def keys_read():
    """(code, value) of each press and release."""
    rows = [line.split()[8:11] for line in Path("keys.txt").read_text().splitlines()]
    return [(int(row[1]), int(row[2])) for row in rows if row[::2] in (["1", "0"], ["1", "1"])]


def wait_for_frames(log, count):
    before = len(read_log(log))
    wait_for(lambda: len(read_log(log)) >= before + count, "more frames", BOOT_S)


def switch_to(terminal):
    Path(f"to-{terminal}").touch()
    wait_for(Path(f"on-{terminal}").exists, "the other terminal")


@pytest.mark.heavy
def test_only_the_app_on_the_screen_takes_keys_and_takes_them_whole():
    f9, z = 67, 44
    with Guest(COMMAND) as guest:
        wait_for_frames("log.csv", 4)
        wait_for_frames("job.csv", 2)
        guest.wait_to_show("F9 controls")
        guest.press("F9")
        guest.wait_to_show("back to app")
        guest.press("b", "space")
        guest.wait_to_show("frozen frame")
        wait_for_frames("job.csv", 3)
        guest.press("space", "Escape")
        guest.wait_to_show("F9 controls")
        guest.press("z")
        wait_for(lambda: (z, 0) in keys_read(), "the last key")
        assert keys_read() == [(f9, 1), (f9, 0), (z, 1), (z, 0)]

        switch_to(2)
        guest.press("F9", "s", "z")
        wait_for(lambda: keys_read().count((z, 0)) == 2, "the keys on the other terminal")
        wait_for_frames("log.csv", 2)
        switch_to(1)
        wait_for_frames("log.csv", 2)
        assert not list(Path().glob("vhud-*.png"))
        guest.wait_to_show("F9 controls")
        guest.press("F9")
        guest.wait_to_show("back to app")
