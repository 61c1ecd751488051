inject_sources += files(
  'backend.c',
  'display_lock.c',
  'hidden_ranges.c',
  'input_thread.c',
  'keyboard.c',
  'keymap.c',
  'low_descriptors.c',
  'native_window.c',
  'pixel_layout.c',
  'pointer.c',
  'scanout.c',
  'server_grabs.c',
  'touch.c',
  'x11_symbols.c',
)

if has['libinput']
  inject_sources += files('evdev.c', 'libinput.c')
endif

if has['wayland']
  inject_sources += files(
    'wayland.c',
    'wayland_egl_window.c',
    'wayland_filter.c',
    'wayland_library.c',
    'wayland_painter.c',
    'wayland_proxies.c',
    'wayland_seat.c',
    'wayland_touch.c',
    'wayland_touch_filter.c',
    'wayland_wire.c',
  )
endif

if has['x11']
  inject_sources += files(
    'x11.c',
    'x11_events.c',
    'x11_filter.c',
    'x11_library.c',
    'x11_painter.c',
    'x11_pointer.c',
    'x11_touch.c',
    'x11_window.c',
    'xcb_queues.c',
    'xinput.c',
    'xlib.c',
  )
endif
