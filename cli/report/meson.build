dygraphs = get_option('dygraphs')
if not import('fs').is_file(dygraphs / 'dygraph.min.js')
  error('dygraph.min.js is not in @0@. Install dygraphs 2, or set -Ddygraphs.'.format(dygraphs))
endif

page_source = custom_target(
  input: [
    'page/page.html',
    dygraphs / 'dygraph.min.css',
    dygraphs / 'dygraph.min.js',
    'page/page.css',
    'page/elements.js',
    'page/data.js',
    'page/stacks.js',
    'page/query.js',
    'page/charts.js',
    'page/parts.js',
    'page/frame.js',
    'page/differences.js',
    'page/stutters.js',
    'page/call_tree.js',
    'page/flame_subject.js',
    'page/flame.js',
    'page/tables.js',
    'page/main.js',
  ],
  output: 'page.c',
  command: [python, files('embed_page.py'), '@OUTPUT@', '@INPUT@'],
)

report_lib = static_library(
  'report',
  'causes.c',
  'packing.c',
  'report.c',
  'samples.c',
  'stack_table.c',
  page_source,
  kwargs: part_options,
)
