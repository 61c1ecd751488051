render_lib = static_library(
  'render',
  'borrowed_state.c',
  'composite.c',
  'draw_list.c',
  'programs.c',
  'renderer.c',
  'software.c',
  dependencies: gl_api,
  kwargs: part_options,
)
