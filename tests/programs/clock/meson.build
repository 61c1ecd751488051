# Apps that read clocks and wait. The tests compile the first again for other processors.
freezer_dep = declare_dependency(
  link_whole: static_library(
    'freezer',
    'freezer.c',
    'ways.c',
    include_directories: root_include,
    dependencies: gl_headers,
  ),
  include_directories: root_include,
  dependencies: [dependency('egl'), gles, libc_parts, cc.find_library('rt')],
)
foreach name : [
  'counts_its_sleeps',
  'goes_on_while_frozen',
  'meddles_while_frozen',
  'paces_frames',
  'waits_in_every_way',
]
  executable(name, name + '.c', dependencies: freezer_dep)
endforeach
executable(
  'reads_timestamps',
  'reads_timestamps.c',
  dependencies: [freezer_dep, dependency('libdrm'), dependency('wayland-client')],
)

posix_parts = [libc_parts, cc.find_library('rt')]
executable('calls_old_versions', 'calls_old_versions.c', dependencies: posix_parts)
executable(
  'only_waits',
  'only_waits.c',
  'ways.c',
  include_directories: root_include,
  dependencies: posix_parts,
)
