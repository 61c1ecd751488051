"""Reading the tab "frame" of a page in a browser."""

import base64
import io
import json

from PIL import Image

from .pictures import Picture
from .waiting import wait_for


def shader_word(source):
    """As `shader set` takes it."""
    return base64.b64encode(source.encode()).decode()


def shown_picture(page, with_outline=False):
    def read(name):
        [url] = page.each(f"#frozen-{name}", "it.toDataURL()")
        return Image.open(io.BytesIO(base64.b64decode(url.split(",")[1]))).convert("RGBA")

    pixels = read("pixels")
    return Picture(Image.alpha_composite(pixels, read("outline")) if with_outline else pixels)


def wait_for_step(page, draw, **image):
    """Until that draw is on show, with those fields of its image."""
    def is_shown():
        shown = page.evaluate("[frozenState.step].map((it) => ({draw: it?.index, ...it?.image, "
                              "picture: null, outline: null}))[0]")
        return shown.items() >= {"draw": draw, **image}.items()

    wait_for(is_shown, f"draw {draw} with {image}")


def open_inspector(page, name):
    """Returns its text."""
    tabs = page.each("#frozen-inspector-tabs button", "it.firstChild.data")
    page.click(f"#frozen-inspector-tabs button:nth-child({tabs.index(name) + 1})")
    return page.text("#frozen-inspector")


def overflows(page):
    return page.evaluate("document.documentElement.scrollWidth > innerWidth")


def snapshot_data(path):
    text = path.read_text().split('<script type="application/json" id="snapshot">')[1]
    return json.loads(text.split("</script>")[0])
