launch_lib = static_library(
  'launch',
  'control/address.c',
  'launch/handover.c',
  'launch/options.c',
  'launch/output_name.c',
  'launch/settings.c',
  'launch/token.c',
  kwargs: part_options,
)

inject_sources = []
subdir('clock')
subdir('input')
subdir('process')
subdir('session')

inject_lib = static_library(
  'inject',
  inject_sources,
  'api/experiment_mask.c',
  'api/surface.c',
  'apis.c',
  'control/client.c',
  'control/request.c',
  'control/server.c',
  'control/status.c',
  'control/streaming.c',
  'control/viewers.c',
  dependencies: system_headers,
  kwargs: part_options,
)

subdir('preload')
subdir('gl')

# These compile without any graphics API's headers.
neutral_parts = [
  inject_lib,
  launch_lib,
  viewer_lib,
  hud_lib,
  profiler_lib,
  frame_debugger_lib,
  render_lib,
  fonts_lib,
  stacks_lib,
  base_lib,
]
gl_parts = [inject_gl_lib, profiler_gl_lib, frame_debugger_gl_lib, render_gl_lib, gl_lib]
all_parts = gl_parts + neutral_parts

vhud_library = shared_library(
  'vhud',
  link_whole: [preload_lib, clock_hook_libs, gl_hooks_lib, gl_entries_lib],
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

# Here, so that it is built beside the library, as it is installed.
symbolizer = []
if has_symbolizer
  symbolizer = executable(
    'vhud-symbolizer',
    link_whole: symbolizer_lib,
    link_with: [stacks_lib, base_lib],
    link_args: '-Wl,--gc-sections',
    dependencies: [symbolizer_packages, libc_parts],
    install: true,
    install_dir: private_libdir,
  )
endif

if get_option('cc32') != ''
  subdir('i686')
endif
