"""Moving circles and a label, which pyglet 1.5 draws with the fixed-function pipeline."""

import math
import time

import pyglet

window = pyglet.window.Window(800, 600)
batch = pyglet.graphics.Batch()
circles = [
    pyglet.shapes.Circle(0, 0, 20, color=(2 * number, 100, 200), batch=batch)
    for number in range(100)
]
label = pyglet.text.Label("pyglet", x=600, y=50, font_size=30)


def move(_):
    now = time.monotonic()
    for number, circle in enumerate(circles):
        angle = now + number
        circle.position = (400 + 350 * math.sin(angle), 300 + 250 * math.cos(angle + number))


@window.event
def on_draw():
    window.clear()
    batch.draw()
    label.draw()


pyglet.clock.schedule_interval(move, 1 / 60)
pyglet.app.run()
