"""Recordings, read and made up by docs/format.md alone, with none of vhud's code."""

import csv
import struct
import zlib
from pathlib import Path

from .processes import vhud

MAGIC = b"\x89VHUD\r\n\x1a"
# n is a number, t a text and r a real. What follows a * repeats to the entry's end.
LAYOUTS = {
    "system": "*tt",
    "column": "ttnn",
    "name": "nt",
    "frame": "nnnn*n",
    "values": "n*nn",
    "app_values": "n*nr",
    "thread": "*n",
    "gpu": "nnnnn*nnnn",
    "calls": "n*nnn",
    "mark": "nnt",
    "message": "nnnn*tt",
    "programs": "nn*nnnn",
    "profile": "nt",
    "end": "",
}
KINDS = list(LAYOUTS)


def pack(*fields):
    packed = bytearray()
    for field in fields:
        if isinstance(field, float):
            packed += struct.pack("<d", field)
        elif isinstance(field, int):
            while field >= 128:
                packed.append(field & 127 | 128)
                field >>= 7
            packed.append(field)
        else:
            text = field.encode() if isinstance(field, str) else field
            packed += pack(len(text)) + text
    return bytes(packed)


def entry(kind, *fields):
    return pack(KINDS.index(kind) + 1, pack(*fields))


def block(*entries):
    body = b"".join(entries)
    return struct.pack("<II", len(body), zlib.crc32(body)) + body


def write_recording(path, counters, *more, version=1):
    """`counters` has a list of values for each name, with None for an unknown one."""
    units = {name: 1 if "_ms" in name else 2 if "_bytes" in name else 0 for name in counters}
    scales = [1e6 if unit == 1 else 1 for unit in units.values()]
    blocks = [block(*(entry("column", name, name, unit, 0) for name, unit in units.items()))]
    end_ns = 0
    for frame, values in enumerate(zip(*counters.values()), 1):
        stored = [0 if v is None else round(v * scale) + 1 for v, scale in zip(values, scales)]
        end_ns += stored[0]
        blocks.append(block(entry("frame", frame, 1, end_ns, 0, *stored)))
    header = MAGIC + struct.pack("<I", version)
    Path(path).write_bytes(header + b"".join(blocks) + block(*more, entry("end")))
    return path


def write_taps(path):
    """A UI that animates for 20 frames at 50 fps after each of ten taps. Frame 105 has a hitch.

    vhud has disturbed that frame, and has timed its calls. Frame 150 is frozen.
    """
    busy = [None] + [5, *[2] * 19] * 10
    idle = [None] + [1000, *[18] * 19] * 10
    busy[104], idle[104] = 110, 0
    busy[149] = idle[149] = None

    def each(ms, in_hitch=None):
        values = [None if time is None else ms for time in busy]
        values[104] = ms if in_hitch is None else in_hitch
        return values

    counters = {
        "frame_ms": [time and time + rest for time, rest in zip(busy, idle)],
        "busy_ms": busy,
        "idle_ms": idle,
        "present_ms": each(0.5),
        "hud_ms": each(0.25),
        "gpu_wait_ms": each(0, 9),
        "app_ms": each(None, 70),
        "driver_ms": each(None, 0.25),
        "blocked_ms": each(None, 30),
        "disturbed_ms": each(0, 0.001),
    }
    return write_recording(path, counters)


class Cursor:
    def __init__(self, data):
        self.data = data
        self.at = 0

    def __bool__(self):
        return self.at < len(self.data)

    def take(self, size):
        self.at += size
        assert self.at <= len(self.data)
        return self.data[self.at - size:self.at]

    def number(self):
        byte = self.take(1)[0]
        return byte if byte < 128 else byte - 128 + (self.number() << 7)

    def field(self, letter):
        if letter == "r":
            return struct.unpack("<d", self.take(8))[0]
        number = self.number()
        return self.take(number).decode(errors="replace") if letter == "t" else number


class Recording:
    """Has a list of entries for each kind, as in `recording.mark`. An entry is a list of fields."""

    def __init__(self, path):
        file = Cursor(Path(path).read_bytes())
        assert file.take(12) == MAGIC + struct.pack("<I", 1)
        self.__dict__ |= {kind: [] for kind in KINDS}
        while file:
            size, checksum = struct.unpack("<II", file.take(8))
            entries = Cursor(file.take(size))
            assert zlib.crc32(entries.data) == checksum
            while entries:
                self._read_entry(KINDS[entries.number() - 1], entries)
        self.names = {0: "", **dict(self.name)}
        self.numbers = [frame[0] for frame in self.frame]
        self.about = {k: v for pairs in self.system for k, v in zip(pairs[::2], pairs[1::2])}

    def _read_entry(self, kind, entries):
        body = Cursor(entries.take(entries.number()))
        fixed, _, repeated = LAYOUTS[kind].partition("*")
        fields = [body.field(letter) for letter in fixed]
        while body:
            assert repeated
            fields += [body.field(letter) for letter in repeated]
        getattr(self, kind).append(fields)

    def scopes(self, fields):
        """Their names and depths."""
        return sorted((fields[i + 1], self.names[fields[i]]) for i in range(0, len(fields), 4))


def exported(path, *options):
    return list(csv.DictReader(vhud("export", path, "--format", "csv", *options).out.splitlines()))
