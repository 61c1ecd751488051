subdir('recording')
subdir('report')
subdir('relay')
subdir('serve')

cli_lib = static_library(
  'cli',
  'doctor/apis.c',
  'doctor/counters.c',
  'doctor/doctor.c',
  'doctor/gl/checks.c',
  'doctor/input.c',
  'doctor/stacks.c',
  'launcher/config.c',
  'launcher/outputs.c',
  'launcher/preflight.c',
  'launcher/preload.c',
  'main.c',
  'recording_tools.c',
  'remote_tools.c',
  'serve_tool.c',
  'tool.c',
  'usage.c',
  dependencies: declare_dependency(
    dependencies: [gl_api, system_headers],
    compile_args: '-DLIBRARY_FOLDER_FROM_BINDIR="@0@"'.format(private_libdir_from_bindir),
  ),
  kwargs: part_options,
)
