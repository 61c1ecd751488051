"""Real display servers whose touch screen is a mock evdev device, read through libinput."""

import signal

from . import drivers
from .displays import Wayland
from .evdev import MockTouchScreen
from .processes import Running


class TouchWayland(Wayland):
    def __init__(self, size=(800, 600), layout=None, scale=1, fingers=2):
        self.screen = MockTouchScreen(size, fingers)
        super().__init__(size, layout, scale, self.screen)

    def tap_on(self, text, right=0, down=0):
        seen = self.wait_to_show(text)
        x, y = seen.find_all(text)[-1]
        self.screen.tap(x + seen.font.width // 2 + right, y + seen.font.height // 2 + down)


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
