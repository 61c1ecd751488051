if not import('fs').is_file(get_option('font'))
  error('The font @0@ is missing. Install DejaVu Sans Mono, or set -Dfont.'.format(get_option('font')))
endif

fonts_lib = static_library(
  'fonts',
  'atlas.c',
  'font_file.c',
  'freetype.c',
  'stb.c',
  'stb_truetype_code.c',
  dependencies: [
    freetype_headers,
    stb_headers,
    declare_dependency(compile_args: '-DFONT_PATH="@0@"'.format(get_option('font'))),
  ],
  kwargs: part_options,
)
