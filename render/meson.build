render_lib = static_library(
  'render',
  'draw_list.c',
  'programs.c',
  'renderer.c',
  'software.c',
  dependencies: gl_api,
  kwargs: part_options,
)
