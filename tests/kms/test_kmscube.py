"""kmscube on bare KMS, with the kernel's own evdev devices."""

from pathlib import Path

import pytest
from guest import Guest
from rig.apitrace import draws_by_frame
from rig.paths import VHUD, program
from rig.processes import log_column
from rig.waiting import wait_for

BOOT_S = 600
TRACED_FRAMES = 10
# kmscube ends when its standard input has anything to read.
COMMAND = f"""
mkfifo /run/silence
apitrace trace --api egl --output app.trace {VHUD} --mode hidden --frames {TRACED_FRAMES} \\
    --log traced.csv kmscube <>/run/silence >traced.txt 2>&1
{VHUD} doctor >doctor.txt
{VHUD} --log log.csv kmscube <>/run/silence >app.txt 2>&1
"""
ATOMIC_COMMAND = f"""
mkfifo /run/silence
LD_PRELOAD={program("native_fences.so")} {VHUD} --log log.csv kmscube --atomic \\
    <>/run/silence >app.txt 2>&1
"""


def freeze_and_resume(guest, draws):
    guest.press("space")
    assert guest.wait_to_show("frozen frame").under("replay", 6) == "exact"
    guest.press("Home", "Right")
    guest.wait_to_show(f"2 of {draws}").save("frozen.png")

    frames = len(log_column("log.csv", "draws"))
    guest.press("space", "Escape")
    guest.wait_to_show("F9 controls")
    wait_for(lambda: len(log_column("log.csv", "draws")) > frames + 5, "the app to go on")
    assert "vhud: " not in Path("app.txt").read_text()


@pytest.mark.heavy
def test_kmscube(record_property):
    record_property("row", ["kmscube", "kms"])
    with Guest(COMMAND) as guest:
        wait_for(lambda: len(log_column("log.csv", "draws")) > 3, "the first frames", BOOT_S)
        screen = guest.wait_to_show("F9 controls")
        screen.save("hud.png")
        draws = log_column("traced.csv", "draws")
        assert draws == draws_by_frame("app.trace")[:TRACED_FRAMES]
        assert screen.under("draws", 6) == str(draws[-1])
        assert "keyboards: 1" in Path("doctor.txt").read_text()

        guest.press("F9", "shift+comma")
        figures = guest.wait_to_show("OpenGL ")
        guest.click_on("help")
        guest.wait_to_show("batch sizes")
        guest.press("shift+slash")
        freeze_and_resume(guest, draws[-1])
    record_property("draws", draws[-1])
    record_property("api", figures.after("OpenGL ", 6))


@pytest.mark.heavy
def test_kmscube_with_atomic_commits_and_fences():
    with Guest(ATOMIC_COMMAND) as guest:
        wait_for(lambda: len(log_column("log.csv", "draws")) > 3, "the first frames", BOOT_S)
        guest.wait_to_show("F9 controls")
        guest.press("F9")
        guest.wait_to_show("back to app")
        freeze_and_resume(guest, log_column("log.csv", "draws")[-1])
