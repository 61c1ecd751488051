launch_lib = static_library(
  'launch',
  'control/address.c',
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

inject_sources = []
subdir('clock')
subdir('input')
subdir('session')
subdir('windowing')

inject_lib = static_library(
  'inject',
  inject_sources,
  'control/client.c',
  'control/request.c',
  'control/server.c',
  'control/status.c',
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

hook_sources = []
subdir('hooks/clock')
subdir('hooks/input')

hooks_lib = static_library(
  'hooks',
  hook_sources,
  'hooks/api.c',
  'hooks/dispatch.c',
  'hooks/dlsym.c',
  'hooks/egl.c',
  'hooks/exit.c',
  'hooks/frame_end.c',
  'hooks/gbm.c',
  'hooks/glx.c',
  'hooks/interposers.c',
  'hooks/loading.c',
  'hooks/symbol_clashes.c',
  'hooks/seccomp.c',
  'hooks/syscall.c',
  'hooks/tables.c',
  dependencies: [gl_api, system_headers],
  kwargs: part_options,
)

entries_lib = static_library(
  'entries',
  entries_generated,
  # The parameters have gl.xml's names.
  dependencies: [gl_api, declare_dependency(compile_args: '-Wno-shadow')],
  kwargs: generated_options,
)

vhud_library = shared_library(
  'vhud',
  link_whole: [hooks_lib, clock_hook_libs, entries_lib],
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
