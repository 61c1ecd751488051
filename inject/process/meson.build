inject_sources += files(
  'quitting.c',
  'signals.c',
  'thread_wait.c',
)
