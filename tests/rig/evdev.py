"""A keyboard that exists only for one process: described by umockdev, and fed through a FIFO."""

import os
import struct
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
E: ID_INPUT_KEYBOARD=1
A: dev=13:64

P: /devices/virtual/input/input0
E: SUBSYSTEM=input
"""
EV_SYN, EV_KEY = 0, 1
KEY_MASK_BYTES = 96


def _answers():
    """What the kernel would say to the ioctls that libevdev makes as it opens a device."""
    all_keys = sum(1 << code for code in KEYS.values()).to_bytes(KEY_MASK_BYTES, "little")
    yield "VERSION", 0, struct.pack("i", 0x10001)
    yield "ID", 0, bytes(8)
    for text in ("NAME", "PHYS", "UNIQ"):
        yield text, 5, b"mock".ljust(255, b"\0")
    masks = {"BIT(0)": struct.pack("q", 1 << EV_SYN | 1 << EV_KEY), "BIT(1)": all_keys}
    masks |= {f"BIT({kind})": bytes(8) for kind in (2, 3, 4, 5, 17, 18)}
    masks |= {"BIT(21)": bytes(16), "KEY": bytes(KEY_MASK_BYTES)}
    masks |= {name: bytes(8) for name in ("PROP", "LED", "SW")}
    for name, mask in masks.items():
        yield name, len(mask), mask


class MockKeyboard(Keyboard):
    def __init__(self):
        fifo = Path("event0").resolve()
        os.mkfifo(fifo)
        fifo.chmod(0o701)  # the mark that the shim goes by
        self._fifo = open(fifo, "r+b", buffering=0)
        Path("keyboard.umockdev").write_text(DESCRIPTION)
        answers = [f"EVIOCG{n} {result} {data.hex().upper()}\n" for n, result, data in _answers()]
        Path("keyboard.ioctl").write_text(f"@DEV {NODE}\n" + "".join(answers))
        # A sanitizer that logs to a file calls umockdev's mkdir before umockdev can run.
        setup = (
            f'ln -sf "{fifo}" "$UMOCKDEV_DIR{NODE}" && '
            'ASAN_OPTIONS="$ASAN_OPTIONS:log_path=stderr" UBSAN_OPTIONS=halt_on_error=1 '
            f'LD_PRELOAD="{program("mock_keyboard.so")} $LD_PRELOAD" exec "$@"'
        )
        self.command = [
            *("umockdev-run", "-d", "keyboard.umockdev", "-i", f"{NODE}=keyboard.ioctl", "--"),
            *("sh", "-c", setup, "sh"),
        ]

    def key(self, name, is_down):
        for event in ((EV_KEY, KEYS[name], is_down), (EV_SYN, 0, 0)):
            self._fifo.write(struct.pack("llHHi", 0, 0, *event))
