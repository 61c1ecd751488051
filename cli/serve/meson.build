# A cross build is for a board, which needs only the relay.
wants_serve = get_option('serve')
if meson.is_cross_build() and wants_serve.enabled()
  wants_serve = false
endif
microhttpd = dependency('libmicrohttpd', version: '>= 0.9.74', include_type: 'system', required: wants_serve)
summary('serve', microhttpd.found(), section: 'Features', bool_yn: true)
assert(microhttpd.found() or not get_option('tests'), 'the tests need -Dserve=enabled')

if microhttpd.found()
  serve_lib = static_library(
    'serve',
    'apps.c',
    'board.c',
    'http.c',
    'repeats.c',
    'responses.c',
    'spool.c',
    'tables.c',
    'viewers.c',
    dependencies: microhttpd,
    kwargs: part_options,
  )
endif
