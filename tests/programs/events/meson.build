# Apps that handle their window's events.
executable(
  'makes_x_errors',
  'makes_x_errors.c',
  dependencies: [dependency('gl'), x11, libc_parts],
)
shared_module(
  'errs_for_vhud',
  'errs_for_vhud.c',
  name_prefix: '',
  include_directories: root_include,
  dependencies: [gl_headers, x11, libc_parts],
)

foreach name : ['grabs_the_server', 'prints_x_events', 'steers_by_pointer']
  executable(
    name,
    name + '.c',
    'plain_window.c',
    include_directories: root_include,
    dependencies: [
      dependency('egl'),
      dependency('x11-xcb'),
      dependency('xcb-xinput'),
      dependency('xi'),
      gles,
      libc_parts,
    ],
  )
endforeach

wayland_event_sources = ['prints_wayland_events.c']
foreach name, folder : {
  'pointer-constraints-unstable-v1': 'unstable/pointer-constraints',
  'relative-pointer-unstable-v1': 'unstable/relative-pointer',
  'xdg-shell': 'stable/xdg-shell',
}
  foreach kind, ending : {'client-header': '-client.h', 'private-code': '.c'}
    wayland_event_sources += custom_target(
      input: dependency('wayland-protocols').get_variable('pkgdatadir') / folder / name + '.xml',
      output: name + ending,
      command: [find_program('wayland-scanner', native: true), kind, '@INPUT@', '@OUTPUT@'],
    )
  endforeach
endforeach
executable(
  'prints_wayland_events',
  wayland_event_sources,
  dependencies: [
    dependency('egl'),
    dependency('wayland-client'),
    dependency('wayland-egl'),
    gles,
    libc_parts,
  ],
)

executable(
  'reuses_descriptors',
  'reuses_descriptors.c',
  dependencies: runner_dep,
  build_rpath: modules_path_from_subfolder,
)

executable('hosts_private_xcbs', 'private_xcb.c', dependencies: libc_parts)
foreach name : ['first', 'second']
  shared_module(
    name + '_xcb_plug_in',
    'private_xcb.c',
    name_prefix: '',
    c_args: '-DPLUG_IN',
    link_with: shared_library(name + '_xcb', 'private_xcb.c', c_args: '-DNAME="@0@"'.format(name)),
  )
endforeach
