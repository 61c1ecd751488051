subdir('clock')

preload_lib = static_library(
  'preload',
  'app_api.c',
  'dlsym.c',
  'exit.c',
  'input/forward.c',
  'input/wayland.c',
  'input/xcb.c',
  'input/xlib.c',
  'loading.c',
  'seccomp.c',
  'syscall.c',
  'tables.c',
  clock_hook_sources,
  dependencies: [gl_api, system_headers],
  kwargs: part_options,
)
