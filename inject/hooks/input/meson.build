hook_sources += files(
  'wayland.c',
)
