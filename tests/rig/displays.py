"""Private display servers, with a keyboard and a pointer. Both kinds take the same calls."""

import io
import os
import shutil
import signal
import subprocess
import tempfile
from pathlib import Path

from PIL import ImageGrab

from . import drivers, gpu
from .keys import BUTTONS, KEYS
from .paths import TOOLS
from .pictures import Picture
from .processes import Running, environment, run
from .waiting import TIMEOUT_S, wait_for


class Keyboard:
    def press(self, *chords):
        """Each is a key's name on a US keyboard, or something like "shift+slash"."""
        for chord in chords:
            names = chord.split("+")
            for name in names:
                self.key(name, True)
            for name in reversed(names):
                self.key(name, False)


class Display(Keyboard):
    def __init__(self, size):
        gpu.leave_out("it needs a display server")
        self.size = size

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.stop()

    def focus(self):
        """Most give the focus to a new window by themselves."""

    def click(self, button="left"):
        self.button(button, True)
        self.button(button, False)

    def click_on(self, text):
        screen = self.wait_to_show(text)
        x, y = screen.find_all(text)[0]
        self.move(x + screen.font.width // 2, y + screen.font.height // 2)
        self.click()
        self.move(self.size[0] - 1, self.size[1] // 2)  # or its mark would hide some text

    def wait_until(self, condition, what):
        """Returns the first screenshot that meets the condition."""

        def look():
            self.last_seen = self.screenshot()
            return self.last_seen if condition(self.last_seen) else None

        try:
            return wait_for(look, what, pause_s=0.08)
        except AssertionError:
            self.last_seen.save("last-seen.png")
            raise

    def wait_to_show(self, *texts, without=None, color=None):
        """All in one screenshot, since a frame in between may have only some of it."""

        def is_there(seen):
            return (
                (not color or color in seen.colors())
                and all(map(seen.shows, texts))
                and not (without and seen.shows(without))
            )

        return self.wait_until(is_there, f"{texts} on screen")

    def wait_to_read(self, label, value):
        """The value that stands under the label."""
        return self.wait_until(
            lambda seen: seen.under(label, max(len(value), 6)) == value, f"{label} to be {value}"
        )

    def wait_to_lose(self, text):
        return self.wait_until(lambda seen: not seen.shows(text), f"{text!r} to go")


class Wayland(Display):
    """Headless sway. A window fills the output."""

    name = "wayland"

    def __init__(self, size=(800, 600), layout="us", scale=1, device=None):
        """`device` is a mock one of evdev's, which sway then reads through libinput."""
        super().__init__(size)
        self._folder = Path(tempfile.mkdtemp(prefix="vhud-sway-"))
        self._input = None
        config = self._folder / "config"
        config.write_text(
            "xwayland disable\ndefault_border none\nswaybg_command -\n"
            "seat seat0 pointer_constraint enable\n"
            f"output HEADLESS-1 resolution {size[0]}x{size[1]} scale {scale}\n"
        )
        as_user = []
        if os.geteuid() == 0:  # sway refuses root
            shutil.chown(self._folder, "nobody")
            as_user = ["setpriv", "--reuid=nobody", "--regid=nogroup", "--clear-groups"]
        self.env = {"XDG_RUNTIME_DIR": self._folder}
        headless = drivers.UNSET | {
            "HOME": self._folder,
            "WLR_BACKENDS": "headless",
            "WLR_RENDERER": "pixman",
            "WLR_LIBINPUT_NO_DEVICES": 1,
        }
        if device:
            headless |= {"WLR_BACKENDS": "headless,libinput", "LIBSEAT_BACKEND": "noop"}
            del headless["WLR_LIBINPUT_NO_DEVICES"]
        prefix = [*as_user, *(device.command if device else [])]
        self._server = Running(*prefix, "sway", "-c", config, env=self.env | headless)
        sockets = wait_for(lambda: list(self._folder.glob("sway-ipc.*")), "sway to start")
        self.env |= {"WAYLAND_DISPLAY": "wayland-1", "SWAYSOCK": sockets[0]}
        # A scene of any other size would be resized at some moment after it starts.
        self.env |= {"TEST_SIZE": f"{size[0]}x{size[1]}", "TEST_SCALE": scale}
        self.command("nop")
        if layout:
            self.plug_in(layout)

    def command(self, text):
        run("swaymsg", text, env=self.env)

    def plug_in(self, layout):
        self._input = subprocess.Popen(
            [TOOLS / "virtual_input", layout],
            env=environment(self.env),
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            text=True,
        )
        assert self._input.stdout.readline() == "done\n"
        self.move(self.size[0] - 1, self.size[1] - 1)

    def _act(self, *words):
        print(*words, file=self._input.stdin, flush=True)
        assert self._input.stdout.readline() == "done\n"

    def key(self, name, is_down):
        self._act("key", KEYS[name], int(is_down))

    def move(self, x, y):
        self._act("move", x, y, *self.size)

    def button(self, name, is_down):
        self._act("button", BUTTONS[name], int(is_down))

    def wheel(self, steps):
        self._act("wheel", steps)

    def nudge(self, right, down=0):
        self._act("nudge", right, down)

    def close_window(self):
        self.command("kill")

    def resize_window(self, width, height):
        """By its title, since a click beside it takes the focus away."""
        self.command(f"[title=.] floating enable, resize set {width} {height}, move position 0 0")

    def screenshot(self):
        grim = ["grim", "-t", "ppm", "-"]
        return Picture(io.BytesIO(subprocess.check_output(grim, env=environment(self.env))))

    def stop(self):
        if self._input:
            self._input.kill()
            self._input.communicate()
        self._server.stop()
        shutil.rmtree(self._folder, ignore_errors=True)


class X11(Display):
    """Xvfb with no window manager."""

    name = "x11"

    def __init__(self, size=(800, 600), layout="us"):
        super().__init__(size)
        screen = f"{size[0]}x{size[1]}x24"
        self._server = Running(
            *("Xvfb", "-displayfd", 1, "-screen", 0, screen, "-nolisten", "tcp", "-noreset"),
            env=drivers.UNSET,
        )
        self._server.wait_for_output("\n")
        self.env = {"DISPLAY": f":{self._server.out.strip()}"}
        # The first event swaps the XTEST keyboard in, which would undo the layout.
        self.press("shift")
        run("setxkbmap", layout, env=self.env)
        self.move(size[0] - 1, size[1] - 1)

    def _xdotool(self, *words, status=0):
        return run("xdotool", *words, env=self.env, status=status).out

    def key(self, name, is_down):
        evdev_to_x11 = 8
        # With a leading zero, no key code is taken for the name of a digit.
        self._xdotool("keydown" if is_down else "keyup", f"0{KEYS[name] + evdev_to_x11}")

    def move(self, x, y):
        self._xdotool("mousemove", x, y)

    def button(self, name, is_down):
        self._xdotool("mousedown" if is_down else "mouseup", {"left": 1, "right": 3}[name])

    def wheel(self, steps):
        self._xdotool("click", "--repeat", abs(steps), 5 if steps > 0 else 4)

    def nudge(self, distance):
        self._xdotool("mousemove_relative", distance, 0)

    def window(self):
        def find():
            return self._xdotool("search", "--onlyvisible", "--name", ".", status=None).split()

        return wait_for(find, "a window")[-1]

    def focus(self):
        self._xdotool("windowfocus", "--sync", self.window())

    def close_window(self):
        run(TOOLS / "close_x11_window", self.window(), env=self.env)

    def ping_window(self, number):
        """Returns once the ping is answered."""
        run(TOOLS / "ping_x11_window", self.window(), number, env=self.env, timeout=TIMEOUT_S)

    def pointer(self):
        x, y = self._xdotool("getmouselocation").split()[:2]
        return int(x[2:]), int(y[2:])

    def resize_window(self, width, height):
        self._xdotool("windowsize", self.window(), width, height)

    def screenshot(self):
        return Picture(ImageGrab.grab(xdisplay=self.env["DISPLAY"]))

    def stop(self):
        self._server.stop(signal.SIGTERM)


class Weston(X11):
    """Weston in a window of Xvfb's. It pings a window that is clicked, which sway never does."""

    name = "wayland"

    def __init__(self, size=(800, 600)):
        super().__init__(size)
        self._folder = Path(tempfile.mkdtemp(prefix="vhud-weston-"))
        self._weston = Running(
            *("weston", "--backend=x11-backend.so", "--use-pixman", "--no-config"),
            *("--socket=nested", f"--width={size[0]}", f"--height={size[1]}"),
            env=self.env | {"XDG_RUNTIME_DIR": self._folder},
        )
        wait_for((self._folder / "nested").exists, "weston to start")
        self.client_env = {"XDG_RUNTIME_DIR": self._folder, "WAYLAND_DISPLAY": "nested"}

    def provoke_ping(self):
        # Weston adds up relative moves, so only a corner puts both pointers in one place.
        self.move(0, 0)
        self.move(self.size[0] // 2, self.size[1] // 2)
        self.click()

    def stop(self):
        self._weston.stop()
        shutil.rmtree(self._folder, ignore_errors=True)
        super().stop()


class Pbuffer:
    """No server at all: the app draws off screen, on the first EGL device."""

    name = "pbuffer"
    env = {}

    def __enter__(self):
        return self

    def __exit__(self, *_):
        pass


DISPLAYS = {"wayland": Wayland, "x11": X11}
