inject_sources += files(
  'app_clock.c',
  'deadline_source.c',
  'pace.c',
  'presentation.c',
  'timers.c',
  'waits.c',
)
