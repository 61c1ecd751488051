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
  depend_files: [gl_generator_modules, gl_notes],
)

inject_lib = static_library(
  'inject',
  'clock/app_clock.c',
  'input/keyboard.c',
  'input/keymap.c',
  'input/libinput.c',
  'input/pointer.c',
  'input/route.c',
  'input/runs.c',
  'input/wayland.c',
  'input/wayland_filter.c',
  'input/wayland_library.c',
  'input/wayland_proxies.c',
  'input/wayland_seat.c',
  'input/x11.c',
  'input/x11_events.c',
  'input/x11_library.c',
  'input/x11_window.c',
  'input/xlib.c',
  'input/xlib_filter.c',
  'session/capture.c',
  'session/clicks.c',
  'session/commands.c',
  'session/console.c',
  'session/damage.c',
  'session/diagnosing.c',
  'session/editing.c',
  'session/ending.c',
  'session/frozen.c',
  'session/hold.c',
  'session/listening.c',
  'session/metering.c',
  'session/offscreen.c',
  'session/output_name.c',
  'session/overlay.c',
  'session/polling.c',
  'session/profiling.c',
  'session/queue.c',
  'session/sampling.c',
  'session/screen.c',
  'session/session.c',
  'session/signals.c',
  'session/stepping.c',
  'session/surface.c',
  'session/viewing.c',
  'session/watch.c',
  'windowing/egl.c',
  'windowing/glx.c',
  'windowing/kms.c',
  'windowing/objects.c',
  dependencies: [gl_api, system_headers],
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
  'hooks/exit.c',
  'hooks/frame_end.c',
  'hooks/futex.c',
  'hooks/glx.c',
  'hooks/namesakes.c',
  'hooks/tables.c',
  'hooks/wayland.c',
  dependencies: [gl_api, system_headers],
  kwargs: part_options,
)

entries_lib = static_library(
  'entries',
  entries_generated,
  dependencies: gl_api,
  kwargs: generated_options,
)

vhud_library = shared_library(
  'vhud',
  link_whole: [hooks_lib, entries_lib],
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

if get_option('cc32') != ''
  subdir('i686')
endif
