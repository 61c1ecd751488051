"""The check that most small programs get."""

from .pictures import Picture
from .processes import assert_undisturbed, log_column


def assert_gets_a_hud(app, draws, *options, env=None):
    """The app observes nothing of vhud, and the fifth frame has a HUD that shows its draws."""
    script = ["--log", "log.csv", "--at", "5:screenshot hud.png"]
    result = assert_undisturbed(app, *options, *script, env=env)
    assert Picture("hud.png").under("draws", 6) == str(draws)
    assert log_column("log.csv", "draws")[4] == draws
    return result
