report_lib = static_library(
  'report',
  'annotations.c',
  'excerpt.c',
  'report.c',
  'thinning.c',
  kwargs: part_options,
)
