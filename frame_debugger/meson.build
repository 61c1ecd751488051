frame_debugger_lib = static_library(
  'frame_debugger',
  'inspector_rows.c',
  'picture.c',
  'summary.c',
  dependencies: gl_api,
  kwargs: part_options,
)

subdir('gl')
