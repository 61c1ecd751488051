"""The colours that tell lines and levels apart do so for colour-blind readers too."""

import itertools
import re

import numpy
import pytest
from rig.paths import ROOT

# Machado, Oliveira and Fernandes (2009), for linear RGB.
VISIONS = {
    "usual": numpy.eye(3),
    "protanopia": [[0.152, 1.053, -0.205], [0.115, 0.786, 0.099], [-0.004, -0.048, 1.052]],
    "deuteranopia": [[0.367, 0.861, -0.228], [0.280, 0.673, 0.047], [-0.012, 0.043, 0.969]],
    "tritanopia": [[1.256, -0.077, -0.179], [-0.078, 0.931, 0.148], [0.005, 0.691, 0.304]],
}
TO_XYZ = numpy.array([[0.4339, 0.3762, 0.1899], [0.2126, 0.7152, 0.0722], [0.0177, 0.1095, 0.8728]])
PALETTES = {
    "hud/widgets.h": r"COLOR_(?:BLUE|GREEN|AMBER|RED|VIOLET) 0x(\w{6})",
    "base/mip_colors.h": r"0x([0-9a-f]{6})\b",
}


def as_seen(color, vision):
    """In CIELAB, where a distance of about 2 can just be told."""
    encoded = numpy.array(list(bytes.fromhex(color))) / 255
    linear = numpy.where(encoded <= 0.04045, encoded / 12.92, ((encoded + 0.055) / 1.055) ** 2.4)
    xyz = TO_XYZ @ numpy.clip(numpy.array(vision) @ linear, 0, 1)
    x, y, z = numpy.where(xyz > 0.008856, numpy.cbrt(xyz), 7.787 * xyz + 16 / 116)
    return numpy.array([116 * y - 16, 500 * (x - y), 200 * (y - z)])


@pytest.mark.parametrize("path", PALETTES)
def test_each_pair_stays_apart(path):
    colors = re.findall(PALETTES[path], (ROOT / path).read_text())
    assert len(colors) >= 5
    for name, vision in VISIONS.items():
        for pair in itertools.combinations(colors, 2):
            first, second = (as_seen(color, vision) for color in pair)
            assert numpy.linalg.norm(first - second) > 18, (name, pair)
