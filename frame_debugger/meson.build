frame_debugger_lib = static_library(
  'frame_debugger',
  'caveats.c',
  'debugger.c',
  'description.c',
  'inspect_file.c',
  'inspector_rows.c',
  'origins.c',
  'parts.c',
  'picture.c',
  'pixel_history.c',
  'shader_files.c',
  'stack_rows.c',
  'step.c',
  'summary.c',
  'viewer.c',
  'warnings.c',
  'wrappers.c',
  kwargs: part_options,
)

subdir('gl')
