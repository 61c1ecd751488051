virtual_input_sources = ['virtual_input.c']
foreach kind, output : {'client-header': 'virtual-input-client.h', 'private-code': 'protocol.c'}
  virtual_input_sources += custom_target(
    input: 'virtual_input.xml',
    output: output,
    command: [find_program('wayland-scanner', native: true), kind, '@INPUT@', '@OUTPUT@'],
  )
endforeach

executable(
  'virtual_input',
  virtual_input_sources,
  dependencies: [dependency('wayland-client'), dependency('xkbcommon')],
)
executable('virtual_touch_screen', 'virtual_touch_screen.c')
executable('print_glyphs', 'print_glyphs.c', dependencies: parts_dep)
executable(
  'annotate_streams',
  'annotate_streams.c',
  link_with: [report_lib, recording_lib],
  dependencies: parts_dep,
)
foreach name : ['close_x11_window', 'ping_x11_window']
  executable(name, name + '.c', dependencies: dependency('x11'))
endforeach
