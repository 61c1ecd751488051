hook_sources += files(
  'deadlines.c',
  'futex.c',
  'reading.c',
)
