executable(
  'units',
  'base.c',
  'fonts.c',
  'gl.c',
  'hud.c',
  'main.c',
  'profiler.c',
  dependencies: [parts_dep, dependency('cmocka')],
  implicit_include_directories: false,
)
