recording_lib = static_library(
  'recording',
  'check.c',
  'csv.c',
  'details.c',
  'diff.c',
  'hitches.c',
  'perfetto.c',
  'reader.c',
  'recording.c',
  'summary.c',
  kwargs: part_options,
)
