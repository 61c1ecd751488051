"""Input devices that exist only for one process: described by umockdev, and fed through a FIFO."""

import os
import shutil
import struct
import tempfile
import time
import weakref
from pathlib import Path

from .displays import Keyboard
from .keys import KEYS
from .paths import program

NODE = "/dev/input/event0"
DESCRIPTION = f"""P: /devices/virtual/input/input0/event0
N: input/event0
E: DEVNAME={NODE}
E: SUBSYSTEM=input
E: MAJOR=13
E: MINOR=64
E: ID_INPUT=1
{{properties}}A: dev=13:64

P: /devices/virtual/input/input0
E: SUBSYSTEM=input
"""
EV_SYN, EV_KEY, EV_ABS = 0, 1, 3
KEY_MASK_BYTES = 96
BTN_TOUCH = 0x14A
ABS_X, ABS_Y = 0, 1
ABS_MT_SLOT, ABS_MT_POSITION_X, ABS_MT_POSITION_Y, ABS_MT_TRACKING_ID = 0x2F, 0x35, 0x36, 0x39


def _mask(codes, size=8):
    return sum(1 << code for code in codes).to_bytes(size, "little")


def _answers(keys, axes):
    """What the kernel would say to the ioctls that libevdev makes as it opens a device."""
    yield "VERSION", 0, struct.pack("i", 0x10001)
    yield "ID", 0, bytes(8)
    for text in ("NAME", "PHYS", "UNIQ"):
        yield text, 5, b"mock".ljust(255, b"\0")
    masks = {f"BIT({kind})": bytes(8) for kind in (2, 4, 5, 17, 18)}
    masks |= {"BIT(0)": _mask([EV_SYN, EV_KEY] + [EV_ABS] * bool(axes))}
    masks |= {"BIT(1)": _mask(set(keys), KEY_MASK_BYTES), "BIT(3)": _mask(axes)}
    masks |= {"BIT(21)": bytes(16), "KEY": bytes(KEY_MASK_BYTES)}
    masks |= {name: bytes(8) for name in ("PROP", "LED", "SW")}
    for name, mask in masks.items():
        yield name, len(mask), mask
    for axis, maximum in axes.items():
        yield f"ABS({axis})", 0, struct.pack("6i", 0, 0, maximum, 0, 0, 0)


class MockDevice:
    """`command` goes before that of the process that is to see the device, whoever runs it."""

    def __init__(self, properties, keys, axes):
        folder = Path(tempfile.mkdtemp(prefix="vhud-evdev-"))
        weakref.finalize(self, shutil.rmtree, folder)
        folder.chmod(0o755)
        fifo = folder / "event0"
        os.mkfifo(fifo)
        fifo.chmod(0o707)  # the mark that the shim goes by
        self._fifo = open(fifo, "r+b", buffering=0)
        lines = "".join(f"E: {name}={value}\n" for name, value in properties.items())
        (folder / "udev").write_text(DESCRIPTION.format(properties=lines))
        answers = _answers(keys, axes)
        lines = "".join(f"EVIOCG{n} {result} {data.hex().upper()}\n" for n, result, data in answers)
        (folder / "ioctl").write_text(f"@DEV {NODE}\n{lines}")
        shim = shutil.copy(program("mock_evdev.so"), folder)
        # A sanitizer that logs to a file calls umockdev's mkdir before umockdev can run.
        setup = (
            f'ln -sf "{fifo}" "$UMOCKDEV_DIR{NODE}" && '
            'ASAN_OPTIONS="$ASAN_OPTIONS:log_path=stderr" UBSAN_OPTIONS=halt_on_error=1 '
            f'LD_PRELOAD="{shim} $LD_PRELOAD" exec "$@"'
        )
        self.command = [
            *("umockdev-run", "-d", folder / "udev", "-i", f"{NODE}={folder}/ioctl", "--"),
            *("sh", "-c", setup, "sh"),
        ]


def _send(file, *events):
    now = divmod(time.monotonic_ns() // 1000, 10**6)
    file.write(b"".join(struct.pack("llHHi", *now, *event) for event in (*events, (EV_SYN, 0, 0))))


class MockKeyboard(MockDevice, Keyboard):
    def __init__(self):
        super().__init__({"ID_INPUT_KEYBOARD": 1}, KEYS.values(), {})

    def key(self, name, is_down):
        _send(self._fifo, (EV_KEY, KEYS[name], is_down))


class Fingers:
    """Writes a touch screen's events. Positions are its own, before any calibration."""

    def __init__(self, file, has_slots):
        self._file = file
        self._has_slots = has_slots
        self._down = set()
        self._touches = 0

    def _report(self, finger, slot_values, values):
        values = {ABS_MT_SLOT: finger} | slot_values if self._has_slots else values
        axes = ((EV_ABS, axis, value) for axis, value in values.items())
        _send(self._file, *axes, (EV_KEY, BTN_TOUCH, bool(self._down)))

    def touch(self, x, y, finger=0):
        """Puts the finger down, or moves it."""
        slot_values = {}
        if finger not in self._down:
            self._touches += 1
            slot_values[ABS_MT_TRACKING_ID] = self._touches
        self._down.add(finger)
        slot_values |= {ABS_MT_POSITION_X: x, ABS_MT_POSITION_Y: y}
        self._report(finger, slot_values, {ABS_X: x, ABS_Y: y})

    def lift(self, finger=0):
        self._down.remove(finger)
        self._report(finger, {ABS_MT_TRACKING_ID: -1}, {})

    def tap(self, x, y):
        self.touch(x, y)
        self.lift()


class MockTouchScreen(MockDevice, Fingers):
    """With one finger it is a resistive screen."""

    def __init__(self, size, fingers=2, calibration=None):
        axes = {ABS_X: size[0] - 1, ABS_Y: size[1] - 1}
        if fingers > 1:
            axes |= {ABS_MT_POSITION_X: size[0] - 1, ABS_MT_POSITION_Y: size[1] - 1}
            axes |= {ABS_MT_SLOT: fingers - 1, ABS_MT_TRACKING_ID: 0xFFFF}
        properties = {"ID_INPUT_TOUCHSCREEN": 1}
        if calibration:
            properties["LIBINPUT_CALIBRATION_MATRIX"] = calibration
        MockDevice.__init__(self, properties, [BTN_TOUCH], axes)
        Fingers.__init__(self, self._fifo, has_slots=fingers > 1)
