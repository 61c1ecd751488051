subdir('clock')

input_hook_sources = []
if has['wayland']
  input_hook_sources += files('input/wayland.c')
endif
if has['x11']
  input_hook_sources += files('input/forward.c', 'input/xcb.c', 'input/xlib.c')
endif

preload_lib = static_library(
  'preload',
  'app_api.c',
  'dlsym.c',
  'exit.c',
  'loading.c',
  'syscall/seccomp.c',
  'syscall/syscall.c',
  'tables.c',
  clock_hook_sources,
  input_hook_sources,
  dependencies: system_headers,
  kwargs: part_options,
)
