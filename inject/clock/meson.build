inject_sources += files(
  'app_clock.c',
  'deadline_source.c',
  'presentation.c',
  'timers.c',
  'virtual_time.c',
  'waits.c',
)
