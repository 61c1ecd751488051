render_lib = static_library(
  'render',
  'draw_list.c',
  'software.c',
  kwargs: part_options,
)

subdir('gl')
