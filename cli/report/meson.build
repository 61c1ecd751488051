report_lib = static_library(
  'report',
  'annotations.c',
  'excerpt.c',
  'frame_window.c',
  'live_annotator.c',
  'report.c',
  'thinning.c',
  kwargs: part_options,
)
