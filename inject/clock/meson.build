inject_sources += files(
  'app_clock.c',
)
