"""A GLFW window with a disabled cursor, which prints each turn of its camera and each key."""

import ctypes
import time

import glfw

COLOR_BUFFER_BIT = 0x4000

glfw.init()
window = glfw.create_window(800, 600, "camera", None, None)
glfw.make_context_current(window)
clear = ctypes.CFUNCTYPE(None, ctypes.c_uint)(glfw.get_proc_address("glClear"))
glfw.set_input_mode(window, glfw.CURSOR, glfw.CURSOR_DISABLED)
glfw.set_key_callback(window, lambda _, key, code, action, mods: print("key", key, action))
last_x = None
while not glfw.window_should_close(window):
    clear(COLOR_BUFFER_BIT)
    glfw.swap_buffers(window)
    time.sleep(0.02)
    glfw.poll_events()
    x, _ = glfw.get_cursor_pos(window)
    if last_x not in (None, x):
        print("turns", round(x - last_x))
    last_x = x
glfw.terminate()
