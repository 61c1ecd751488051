# Linked without any graphics API's code, and compiled without its headers.
executable(
  'units',
  '../main.c',
  'control.c',
  'fake_api.c',
  'frames.c',
  'queue.c',
  'waiting.c',
  link_with: neutral_parts,
  link_args: '-Wl,--gc-sections',
  include_directories: root_include,
  dependencies: [libc_parts, dependency('cmocka')],
  implicit_include_directories: false,
)
