demo_egl_dep = dependency('egl')

# Each window system is a module, built if its feature is on and its development files are
# present. The modules are declared here, not in window/, so that they land beside the executable.
demo_backends = {}

demo_x11_dep = dependency('x11', required: false)
if has['x11'] and demo_x11_dep.found()
  demo_backends += {'x11': {'sources': ['window/x11.c'], 'dependencies': [demo_x11_dep]}}
endif

demo_wayland_dep = dependency('wayland-client', required: false)
demo_wayland_egl_dep = dependency('wayland-egl', required: false)
demo_protocols_dep = dependency('wayland-protocols', required: false)
demo_scanner = find_program('wayland-scanner', native: true, required: false)
if (
  has['wayland']
  and demo_wayland_dep.found()
  and demo_wayland_egl_dep.found()
  and demo_protocols_dep.found()
  and demo_scanner.found()
)
  demo_wayland_sources = ['window/wayland.c']
  foreach kind, output : {'client-header': 'xdg-shell-client.h', 'private-code': 'xdg-shell.c'}
    demo_wayland_sources += custom_target(
      input: demo_protocols_dep.get_variable('pkgdatadir') / 'stable/xdg-shell/xdg-shell.xml',
      output: output,
      command: [demo_scanner, kind, '@INPUT@', '@OUTPUT@'],
    )
  endforeach
  demo_backends += {
    'wayland': {
      'sources': demo_wayland_sources,
      'dependencies': [demo_wayland_dep, demo_wayland_egl_dep],
    },
  }
endif

demo_window_modules = []
foreach name, backend : demo_backends
  demo_window_modules += shared_module(
    'demo-window-' + name,
    backend['sources'],
    name_prefix: '',
    include_directories: root_include,
    dependencies: [demo_egl_dep, backend['dependencies']],
    gnu_symbol_visibility: 'hidden',
    install: true,
    install_dir: private_libdir,
  )
endforeach

demo_window_dep = declare_dependency(
  link_with: static_library(
    'demo-window',
    'window/pbuffer.c',
    'window/window.c',
    include_directories: root_include,
    dependencies: demo_egl_dep,
  ),
  # DT_RPATH, unlike DT_RUNPATH, still applies when a preloaded library wraps dlopen.
  link_args: '-Wl,--disable-new-dtags',
  include_directories: root_include,
  dependencies: [demo_egl_dep, cc.find_library('dl', required: false)],
)

demo_shader_table = custom_target(
  input: files(
    'shaders/balloon.frag',
    'shaders/balloon.vert',
    'shaders/beam.vert',
    'shaders/color.frag',
    'shaders/common.glsl',
    'shaders/glow.frag',
    'shaders/haze.vert',
    'shaders/lit.frag',
    'shaders/lit.vert',
    'shaders/moon.frag',
    'shaders/post.frag',
    'shaders/post.vert',
    'shaders/sea.frag',
    'shaders/sea.vert',
    'shaders/shadow.frag',
    'shaders/shadow.vert',
    'shaders/sky.vert',
    'shaders/sprite.vert',
    'shaders/stars.vert',
  ),
  output: 'shader_table.c',
  command: [find_program('python3'), files('shaders/embed.py'), '@OUTPUT@', '@INPUT@'],
)

demo = executable(
  'vhud-demo',
  'algebra.c',
  'camera.c',
  'debug.c',
  'island.c',
  'layers.c',
  'main.c',
  'mesh.c',
  'models.c',
  'options.c',
  'programs.c',
  'renderer.c',
  'scene.c',
  'shapes.c',
  'targets.c',
  'terrain.c',
  'textures.c',
  demo_shader_table,
  dependencies: [demo_window_dep, dependency('glesv2'), cc.find_library('m')],
  build_rpath: '$ORIGIN',
  install: true,
  install_rpath: '$ORIGIN' / private_libdir_from_bindir,
)
