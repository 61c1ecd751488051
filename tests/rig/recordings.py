"""Recordings, read and made up by docs/format.md alone, with none of vhud's code."""

import base64
import csv
import re
import struct
import zlib
from collections import namedtuple
from pathlib import Path

from .processes import vhud

MAGIC = b"\x89VHUD\r\n\x1a"
# n is a number, t a text, r a real and s a stack. What follows a * repeats to the entry's end.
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
    "module": "ntt",
    "samples": "n*nnnns",
    "hitch": "nnnnnt",
    "message_stack": "ns",
    "site": "nn*nnttt",
    "module_problem": "nt",
    "explanation": "nntt*nnn",
    "samples_left_out": "n",
}
KINDS = list(LAYOUTS)
ACTIVITIES = """
    unknown compile upload readback gpu_wait present code driver kernel sleep thread_wait file
    other_wait preempted
""".split()
CAUSES = "unknown shader upload readback cpu blocked gpu present".split()
# `call` is a name's number. A stack is a list of (module, offset), innermost first.
Sample = namedtuple("Sample", "activity ms stack call", defaults=[(), 0])
Explanation = namedtuple("Explanation", "is_stutter sentence function stack")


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


def stack_fields(stack, previous=()):
    shared = 0
    while shared < min(len(stack), len(previous)) and stack[~shared] == previous[~shared]:
        shared += 1
    added = stack[:len(stack) - shared]
    return [shared, len(added), *(number for address in added for number in address)]


def samples_entry(frame, *samples):
    """Each Sample starts where the one before it ends, and the last ends with the frame."""
    fields, previous = [], ()
    left_ns = sum(round(sample.ms * 1e6) for sample in samples)
    for activity, ms, stack, call in samples:
        fields += [ACTIVITIES.index(activity), call, left_ns, round(ms * 1e6)]
        fields += stack_fields(stack, previous)
        left_ns -= round(ms * 1e6)
        previous = stack
    return entry("samples", frame, *fields)


def hitch_entry(frame, cause, activity, ms, text, is_estimate=False):
    numbers = [CAUSES.index(cause), ACTIVITIES.index(activity), round(ms * 1e6), int(is_estimate)]
    return entry("hitch", frame, *numbers, text)


def block(*entries):
    body = b"".join(entries)
    return struct.pack("<II", len(body), zlib.crc32(body)) + body


def write_file(path, *blocks, version=1):
    Path(path).write_bytes(MAGIC + struct.pack("<I", version) + b"".join(blocks))
    return path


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
    return write_file(path, *blocks, block(*more, entry("end")), version=version)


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


def write_hitches(path, *more):
    """Frames 20 and 40 have a cause and stacks, and frame 50 has neither. No module is at hand."""
    times = [{20: 94, 40: 60, 50: 30}.get(frame, 10) for frame in range(1, 71)]
    outer = [(1, 0x1100), (2, 0x2700)]
    return write_recording(
        path,
        {"frame_ms": times},
        entry("name", 1, "glLinkProgram"),
        entry("module", 1, "/nowhere/game", "0123456789abcdef"),
        entry("module", 2, "/nowhere/libc.so.6", "crc:89abcdef"),
        samples_entry(10, Sample("code", 6, [(1, 0x1500), *outer]), Sample("present", 4)),
        samples_entry(12),
        samples_entry(
            20,
            Sample("code", 9, [(0, 0x7F0000001000), *outer]),
            Sample("compile", 81, [(1, 0x1200), *outer], call=1),
        ),
        hitch_entry(20, "shader", "compile", 81, "compiling 3 shaders"),
        samples_entry(40, Sample("sleep", 50, [(2, 0xCF00), (1, 0x1300), *outer])),
        hitch_entry(40, "blocked", "sleep", 50, "sleeping", is_estimate=True),
        entry("message", 20, 1, 1, 20, "error", "GL_INVALID_ENUM in glEnable"),
        entry("message_stack", 1, *stack_fields([(1, 0x1400), *outer])),
        entry("message", 30, 1, 2, 20),
        *more,
    )


def write_session(path):
    """Those hitches as the viewer saves them, with the names of most addresses."""
    link = [2, 12, "link", "/src/gl.h", "glLinkProgram(id);"]
    return write_hitches(
        path,
        entry("system", "annotated", "yes"),
        entry("site", 1, 0x1200, *link, 0, 88, "load_material", "/src/materials.c", "link(id);"),
        entry("site", 1, 0x1100, 0, 7, "main", "/src/main.c", ""),
        entry("site", 1, 0x1300, 0, 0, "", "", ""),
        entry("site", 2, 0x2700, 1, 0, "__libc_start_main", "", ""),
        entry("module_problem", 2, "It has no lines."),
        entry("explanation", 20, 1, "94 ms: a first judgement", "link", 1, 0x1200, 0),
        entry("samples_left_out", 11),
    )


class Cursor:
    def __init__(self, data):
        self.data = data
        self.at = 0
        self.last_stack = []

    def __bool__(self):
        return self.at < len(self.data)

    def take(self, size):
        self.at += size
        assert self.at <= len(self.data)
        return self.data[self.at - size:self.at]

    def number(self):
        byte = self.take(1)[0]
        return byte if byte < 128 else byte - 128 + (self.number() << 7)

    def stack(self):
        shared, added = self.number(), self.number()
        assert shared <= len(self.last_stack) and shared + added <= 64
        outer = self.last_stack[len(self.last_stack) - shared:]
        self.last_stack = [(self.number(), self.number()) for _ in range(added)] + outer
        return self.last_stack

    def field(self, letter):
        if letter == "s":
            return self.stack()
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
        self.blocks = []
        while file:
            size, checksum = struct.unpack("<II", file.take(8))
            entries = Cursor(file.take(size))
            assert zlib.crc32(entries.data) == checksum
            self.blocks.append(entries.data)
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

    def explanations(self):
        """The current one of each frame, with a dict of function, file, line and source a call."""
        sites = {tuple(site[:2]): list(zip(*[iter(site[2:])] * 5)) for site in self.site}

        def describe(module, offset, call):
            _, line, function, file, source = sites[module, offset][call]
            fields = {"function": function, "file": file, "line": line, "source": source}
            return {key: value or None for key, value in fields.items()}

        return {
            frame: Explanation(bool(is_stutter), sentence, function,
                               [describe(*call) for call in zip(*[iter(calls)] * 3)])
            for frame, is_stutter, sentence, function, *calls in self.explanation
        }

    def samples_of(self, frame):
        """Its current list of Sample, or None."""
        fields = {fields[0]: fields[1:] for fields in self.samples}.get(frame)
        return fields and [
            Sample(ACTIVITIES[activity], ns / 1e6, stack, call)
            for activity, call, _, ns, stack in zip(*[iter(fields)] * 5)
        ]

    def scopes(self, fields):
        """Their names and depths."""
        return sorted((fields[i + 1], self.names[fields[i]]) for i in range(0, len(fields), 4))


def extract_recordings(page):
    """Writes each recording that a report holds to a file beside it, and returns their paths."""
    texts = re.findall(r'class="recording">([^<]*)</script>', Path(page).read_text())
    paths = [Path(f"{page}.{number}.vhud") for number in range(len(texts))]
    for path, text in zip(paths, texts):
        path.write_bytes(b"".join(zlib.decompress(base64.b64decode(line)) for line in text.split()))
    return paths


def exported(path, *options):
    return list(csv.DictReader(vhud("export", path, "--format", "csv", *options).out.splitlines()))
