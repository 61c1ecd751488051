report_lib = static_library(
  'report',
  'causes.c',
  'packing.c',
  'report.c',
  'samples.c',
  'stack_table.c',
  kwargs: part_options,
)
