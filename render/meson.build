render_lib = static_library(
  'render',
  'borrowed_state.c',
  'composite.c',
  'cover.c',
  'draw_list.c',
  'programs.c',
  'renderer.c',
  'software.c',
  'window_format.c',
  dependencies: gl_api,
  kwargs: part_options,
)
