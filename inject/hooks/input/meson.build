hook_sources += files(
  'forward.c',
  'wayland.c',
  'xcb.c',
  'xlib.c',
)
