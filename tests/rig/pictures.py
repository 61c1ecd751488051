"""Screenshots: their colours, and the HUD's text read back from their pixels."""

import functools
import string

import numpy
from PIL import Image

from .paths import TOOLS
from .processes import run

ALPHABET = string.ascii_letters + string.digits + string.punctuation + "≈≥×→←↑↓·●±…"
SURE_MATCH = 0.85
FAINTEST_INK = 55


def _unit(values):
    centered = values - values.mean()
    return centered / (numpy.linalg.norm(centered) or 1)


class Font:
    def __init__(self, width, height):
        printed = run(TOOLS / "print_glyphs", width, height, ALPHABET + " ").out
        numbers = numpy.array(printed.split(), float)
        self.width, self.height = map(int, numbers[:2])
        self.line = self.height + self.height // 10
        cells = numbers[2:].reshape(-1, self.height, self.width)
        self.cells = dict(zip(ALPHABET + " ", cells))
        self.shapes = numpy.array([_unit(cell).ravel() for cell in cells[:-1]])

    def recognize(self, cell):
        if cell.shape != (self.height, self.width) or numpy.ptp(cell) < FAINTEST_INK:
            return " "
        matches = self.shapes @ _unit(cell).ravel()
        if numpy.ptp(cell[2:-2]) >= FAINTEST_INK:
            return ALPHABET[matches.argmax()]
        # Ink at the rim alone is a neighbour's, unless it is an underscore.
        return "_" if matches[ALPHABET.index("_")] > SURE_MATCH else " "


font_for = functools.cache(Font)


def _integral_image(values):
    """At [y, x] is the sum of all that lies above and to the left."""
    sums = numpy.zeros(numpy.add(values.shape, 1), numpy.int64)
    values.cumsum(1, numpy.int64, sums[1:, 1:])
    for above, row in zip(sums, sums[1:]):  # four times as fast as cumsum(0)
        row += above
    return sums


@functools.lru_cache(maxsize=16)
def _text_spectrum(font, text, size):
    shape = _unit(numpy.hstack([font.cells[character] for character in text]))
    return numpy.fft.rfft2(shape, size).conj()


class Picture:
    def __init__(self, source):
        self.image = (source if isinstance(source, Image.Image) else Image.open(source))
        self.image = self.image.convert("RGB")
        self.pixels = numpy.asarray(self.image)
        self.size = self.image.size

    def __eq__(self, other):
        return numpy.array_equal(self.pixels, other.pixels)

    def save(self, path):
        self.image.save(path)

    def crop(self, width, height, x=0, y=0):
        """The part that one window takes up."""
        return Picture(self.image.crop((x, y, x + width, y + height)))

    def at(self, x, y):
        """Both run from 0 to 1, from the top left."""
        return self.image.getpixel((int(x * self.size[0]), int(y * self.size[1])))

    def colors(self):
        return {color for _, color in self.image.getcolors(self.size[0] * self.size[1])}

    @functools.cached_property
    def _ink(self):
        return functools.reduce(numpy.maximum, numpy.moveaxis(self.pixels, 2, 0))

    @functools.cached_property
    def _integrals(self):
        return _integral_image(self._ink), _integral_image(self._ink.astype(numpy.uint16) ** 2)

    @functools.cached_property
    def _spectrum(self):
        return numpy.fft.rfft2(self._ink)

    @property
    def font(self):
        return font_for(*self.size)

    def read(self, x, y, count):
        font = self.font
        lefts = range(x, x + count * font.width, font.width)
        row = self._ink[y:y + font.height]
        return "".join(font.recognize(row[:, left:left + font.width]) for left in lefts)

    def find_all(self, text):
        """Where the text starts, top first. Each likely place is checked letter by letter."""
        height, width = self.font.height, len(text) * self.font.width
        spectrum = self._spectrum * _text_spectrum(self.font, text, self._ink.shape)
        products = numpy.fft.irfft2(spectrum, self._ink.shape)[:1 - height, :1 - width]
        # No other place can match, whatever its contrast.
        y, x = (products > SURE_MATCH * FAINTEST_INK).nonzero()
        sums, squares = (
            each[y + height, x + width] - each[y + height, x] - each[y, x + width] + each[y, x]
            for each in self._integrals
        )
        variance = squares - sums**2 / (height * width)
        matches = products[y, x] > SURE_MATCH * numpy.sqrt(variance.clip(0))
        places = zip(x[matches].tolist(), y[matches].tolist())
        return [place for place in places if self.read(*place, len(text)) == text]

    def shows(self, text):
        return bool(self.find_all(text))

    def under(self, label, count):
        """The value beneath the topmost such label, or None."""
        for x, y in self.find_all(label):
            return self.read(x, y + self.font.line, count).strip()
        return None

    def after(self, label, count):
        for x, y in self.find_all(label):
            return self.read(x + len(label) * self.font.width, y, count).strip()
        return None

    def line_of(self, label):
        """What follows the topmost such label, as far as its panel goes: up to 50 columns."""
        x, y = self.find_all(label)[0]
        count = min(50, (self.size[0] - x) // self.font.width - 1) - len(label)
        return self.read(x + len(label) * self.font.width, y, count).strip()
