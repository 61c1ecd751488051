render_gl_lib = static_library(
  'render_gl',
  'borrowed_state.c',
  'composite.c',
  'cover.c',
  'programs.c',
  'renderer.c',
  'window_format.c',
  dependencies: gl_api,
  kwargs: part_options,
)
