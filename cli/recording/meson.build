recording_lib = static_library(
  'recording',
  'check.c',
  'csv.c',
  'details.c',
  'diff.c',
  'perfetto.c',
  'reader.c',
  'recording.c',
  'summary.c',
  kwargs: part_options,
)
