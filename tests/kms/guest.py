"""A virtual machine with a KMS screen, a keyboard and a tablet, on this machine's files."""

import json
import os
import re
import shutil
import socket
import subprocess
from pathlib import Path

from rig.displays import Display
from rig.paths import BUILD
from rig.pictures import Picture
from rig.processes import Running, run
from rig.waiting import wait_for

CACHE = BUILD / "tests" / "kms-kernel"
DRIVERS = ["virtio_pci", "9pnet_virtio", "9p", "virtio-gpu", "virtio_input", "evdev", "uinput"]
KEY_NAMES = {"Escape": "esc", "space": "spc"}
TABLET_RANGE = 0x7FFF


def unpack_kernel():
    """Debian's own, which is unpacked and not installed."""
    if not list(CACHE.glob("boot/vmlinuz-*")):
        package = re.search(r"Depends: (\S+)", run("apt-cache", "depends", "linux-image-amd64").out)
        run("apt-get", "download", package[1], timeout=900)
        run("dpkg-deb", "-x", next(Path().glob("linux-image-*.deb")), CACHE, timeout=900)
    return next(CACHE.glob("boot/vmlinuz-*"))


def modules_in_order():
    files = {path.name.split(".")[0].replace("-", "_"): path for path in CACHE.rglob("*.ko*")}
    ordered = {}

    def visit(name):
        path = files.get(name.replace("-", "_"))  # none for one that is built in
        if path and path not in ordered:
            for needed in re.findall(r"[\w-]+", run("/sbin/modinfo", "-F", "depends", path).out):
                visit(needed)
            ordered[path] = None

    for name in DRIVERS:
        visit(name)
    return list(ordered)


def pack_initrd():
    os.makedirs("initrd/modules")
    shutil.copy(shutil.which("busybox"), "initrd")
    shutil.copy(Path(__file__).with_name("init.sh"), "initrd/init")
    for place, path in enumerate(modules_in_order()):
        shutil.copy(path, f"initrd/modules/{place:02}-{path.name}")
    subprocess.run("find . | cpio -o -H newc --quiet >../initrd.cpio", cwd="initrd", shell=True)
    return "initrd.cpio"


class Guest(Display):
    """Runs `command` in a shell whose folder is this one."""

    def __init__(self, command, size=(640, 480)):
        self.size = size
        Path("command").write_text(command)
        self._machine = Running(
            *("qemu-system-x86_64", "-accel", "tcg", "-cpu", "Nehalem", "-m", 1024),
            *("-nic", "none", "-display", "none", "-vga", "none", "-no-reboot"),
            *("-device", f"virtio-gpu-pci,xres={size[0]},yres={size[1]}"),
            *("-device", "virtio-keyboard-pci", "-device", "virtio-tablet-pci"),
            *("-kernel", unpack_kernel(), "-initrd", pack_initrd()),
            *("-append", "console=ttyS0 quiet panic=-1", "-serial", "file:console.log"),
            *("-virtfs", "local,path=/,mount_tag=host,security_model=none,readonly=on"
              ",multidevs=remap"),
            *("-virtfs", "local,path=.,mount_tag=scratch,security_model=none"),
            *("-qmp", "unix:qmp,server,nowait"),
        )
        wait_for(lambda: Path("qmp").exists() or not self._machine.is_alive, "QEMU to start")
        assert self._machine.is_alive, self._machine.err
        self._socket = socket.socket(socket.AF_UNIX)
        self._socket.connect("qmp")
        self._monitor = self._socket.makefile("rw")
        self._ask("qmp_capabilities")

    def _ask(self, command, **arguments):
        print(json.dumps({"execute": command, "arguments": arguments}), file=self._monitor)
        self._monitor.flush()
        while "return" not in (reply := json.loads(self._monitor.readline())):
            assert "error" not in reply, reply

    def _send(self, kind, **data):
        self._ask("input-send-event", events=[{"type": kind, "data": data}])

    def key(self, name, is_down):
        code = {"type": "qcode", "data": KEY_NAMES.get(name, name.lower())}
        self._send("key", down=is_down, key=code)

    def move(self, x, y):
        for axis, place, extent in zip("xy", (x, y), self.size):
            self._send("abs", axis=axis, value=place * TABLET_RANGE // extent)

    def button(self, name, is_down):
        self._send("btn", down=is_down, button=name)

    def screenshot(self):
        self._ask("screendump", filename="screen.ppm")
        return Picture("screen.ppm")

    def stop(self):
        self._socket.close()
        self._machine.stop()
