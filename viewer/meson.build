dygraphs = get_option('dygraphs')
if not import('fs').is_file(dygraphs / 'dygraph.min.js')
  error('dygraph.min.js is not in @0@. Install dygraphs 2, or set -Ddygraphs.'.format(dygraphs))
endif

# The tabs come in this order too.
page_files = files(dygraphs / 'dygraph.min.css', dygraphs / 'dygraph.min.js')
subdir('page/shell')
subdir('page/recording')
subdir('page/frame')
subdir('page/live')

page_source = custom_target(
  input: ['page/page.html', page_files, 'page/main.js'],
  output: 'page_text.c',
  command: [python, files('embed_page.py'), '@OUTPUT@', '@INPUT@'],
)

viewer_lib = static_library('viewer', 'color_key.c', 'page.c', 'snapshot.c', page_source, kwargs: part_options)
