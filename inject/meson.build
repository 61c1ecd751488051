launch_lib = static_library(
  'launch',
  'launch/handover.c',
  'launch/options.c',
  'launch/settings.c',
  'launch/ticket.c',
  kwargs: part_options,
)

entries_generated = custom_target(
  output: 'gl_entries.c',
  command: gl_generate,
  depend_files: gl_generator_modules,
)

inject_lib = static_library(
  'inject',
  'clock/app_clock.c',
  'egl/objects.c',
  'egl/surface.c',
  'input/keyboard.c',
  'input/keymap.c',
  'input/route.c',
  'input/wayland.c',
  'input/wayland_library.c',
  'input/wayland_proxies.c',
  'input/wayland_seat.c',
  'input/x11.c',
  'input/x11_library.c',
  'input/x11_window.c',
  'session/capture.c',
  'session/commands.c',
  'session/ending.c',
  'session/frozen.c',
  'session/hold.c',
  'session/output_name.c',
  'session/overlay.c',
  'session/queue.c',
  'session/screen.c',
  'session/session.c',
  'session/signals.c',
  'session/surface.c',
  dependencies: [gl_api, input_headers],
  kwargs: part_options,
)

all_parts = [
  inject_lib,
  launch_lib,
  hud_lib,
  profiler_lib,
  frame_debugger_lib,
  render_lib,
  fonts_lib,
  gl_lib,
  base_lib,
]

hooks_lib = static_library(
  'hooks',
  'hooks/clock.c',
  'hooks/deadlines.c',
  'hooks/dispatch.c',
  'hooks/dlsym.c',
  'hooks/egl.c',
  'hooks/futex.c',
  'hooks/tables.c',
  'hooks/wayland.c',
  entries_generated,
  dependencies: [gl_api, input_headers],
  kwargs: part_options,
)

vhud_library = shared_library(
  'vhud',
  link_whole: hooks_lib,
  link_with: all_parts,
  link_args: [
    '-Wl,--gc-sections',
    '-Wl,-z,nodelete',
    '-Wl,--version-script=' + meson.current_source_dir() / 'exports.map',
  ],
  link_depends: 'exports.map',
  dependencies: libc_parts,
  install: true,
  install_dir: private_libdir,
)
