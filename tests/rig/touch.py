"""Real display servers whose touch screen is a mock evdev device, read through libinput."""

import signal

from . import drivers
from .displays import Wayland
from .evdev import MockTouchScreen
from .processes import Running
from .waiting import wait_for

CORNER = (20, 20)


class Touching:
    """For a display that has a `screen`."""

    def find(self, text):
        """The middle of the lowest such text, which is where the buttons are."""
        seen = self.wait_to_show(text)
        x, y = seen.find_all(text)[-1]
        return x + len(text) * seen.font.width // 2, y + seen.font.height // 2

    def tap_on(self, text):
        self.screen.tap(*self.find(text))

    def hold_corner_until(self, *texts, without=None):
        self.screen.touch(*CORNER)
        self.wait_to_show(*texts, without=without)
        self.screen.lift()


class TouchWayland(Touching, Wayland):
    """With a `layout`, it has a keyboard and a pointer too."""

    def __init__(self, size=(800, 600), layout=None, scale=1, fingers=2):
        self.screen = MockTouchScreen(size, fingers)
        super().__init__(size, layout, scale, self.screen)
        self.client_env = self.env


class TouchX11(TouchWayland):
    """Xwayland as one window of sway's, with no window manager. It has XInput 2.2's touches."""

    name = "x11"

    def __init__(self, size=(800, 600), layout=None):
        super().__init__(size, layout)
        self._xwayland = Running(
            *("Xwayland", "-displayfd", 1, "-shm", "-nolisten", "tcp", "-noreset"),
            env=self.env | drivers.UNSET,
        )
        self._xwayland.wait_for_output("\n")
        self.client_env = {"DISPLAY": f":{self._xwayland.out.strip()}"}

    def stop(self):
        self._xwayland.stop(signal.SIGTERM)
        super().stop()


class TouchWeston(TouchWayland):
    """Weston as one window of sway's. Its own screen lies at ORIGIN, inside a frame."""

    ORIGIN = (6, 27)

    def __init__(self, size=(800, 600), layout=None):
        super().__init__((size[0] + 12, size[1] + 33), layout)
        self._weston = Running(
            *("weston", "--backend=wayland-backend.so", "--use-pixman", "--no-config"),
            *("--socket=nested", f"--width={size[0]}", f"--height={size[1]}"),
            env=self.env,
        )
        wait_for((self._folder / "nested").exists, "weston to start")
        self.client_env = self.env | {"WAYLAND_DISPLAY": "nested"}

    def stop(self):
        self._weston.stop()
        super().stop()
