# Apps with demands on their threads.
foreach name : ['closes_its_files', 'guards_its_floats', 'has_a_worker', 'installs_a_filter']
  executable(
    name,
    name + '.c',
    dependencies: [runner_dep, cc.find_library('m'), dependency('libseccomp')],
    build_rpath: modules_path_from_subfolder,
  )
endforeach

foreach name : ['has_a_small_stack', 'is_cancelled', 'shares_a_display']
  executable(
    name,
    name + '.c',
    dependencies: [support_dep, x11, dependency('glx'), dependency('x11-xcb'), dependency('xcb')],
    build_rpath: modules_path_from_subfolder,
  )
endforeach

shared_module(
  'direct_glx',
  '../shims/direct_glx.c',
  name_prefix: '',
  include_directories: root_include,
  dependencies: [gl_headers, dependency('x11-xcb'), dependency('xcb'), libc_parts],
)
