project(
  'vhud',
  'c',
  version: '0.1.0',
  meson_version: '>= 0.61',
  # The tests' builds turn assertions on. A user's build must never abort the app.
  default_options: ['c_std=c11', 'warning_level=2', 'buildtype=debugoptimized', 'b_ndebug=true'],
)

cc = meson.get_compiler('c')
add_project_arguments(
  '-D_GNU_SOURCE',
  '-DVHUD_VERSION="@0@"'.format(meson.project_version()),
  '-Wshadow',
  '-Wstrict-prototypes',
  '-Wmissing-prototypes',
  '-Wno-missing-field-initializers',
  language: 'c',
)
root_include = include_directories('.')

python = find_program('python3')

# The preloaded library links libc alone. Of these it uses the headers, and opens them at run time.
egl_headers = dependency('egl').partial_dependency(compile_args: true)
freetype_headers = dependency('freetype2', include_type: 'system').partial_dependency(compile_args: true)
stb_headers = dependency('stb', include_type: 'system').partial_dependency(compile_args: true)
system_headers = [dependency('xkbcommon', include_type: 'system').partial_dependency(compile_args: true)]

feature_packages = {
  'kms': ['libdrm'],
  'libinput': ['libinput', 'libudev'],
  'wayland': ['wayland-client', 'wayland-egl-backend'],
  'x11': ['glx', 'inputproto', 'x11', 'xcb', 'xcb-xkb', 'xkbcommon-x11'],
}
has = {}
foreach feature, packages : feature_packages
  is_found = true
  foreach name : packages
    package = dependency(name, include_type: 'system', required: get_option(feature))
    is_found = is_found and package.found()
    system_headers += package.partial_dependency(compile_args: true)
  endforeach
  has += {feature: is_found}
  assert(is_found or not get_option('tests'), 'the tests need -D@0@=enabled'.format(feature))
endforeach
summary(has, section: 'Features', bool_yn: true)

# Separate libraries before glibc 2.34.
libc_parts = [dependency('threads'), cc.find_library('dl', required: false)]

part_options = {
  'include_directories': root_include,
  # gl/features.h must not be found in place of libc's <features.h>.
  'implicit_include_directories': false,
  'gnu_symbol_visibility': 'hidden',
  # The last two keep sqrt inline, and so libm unlinked.
  'c_args': cc.get_supported_arguments(
    '-ffunction-sections',
    '-fdata-sections',
    '-fno-math-errno',
    '-fexcess-precision=fast',
  ),
  'pic': true,
}

# Thousands of tiny generated functions come out the same at -O1, in under half the time.
generated_options = part_options
if get_option('optimization') not in ['plain', '0']
  quicker = ['-O1', '-foptimize-sibling-calls', get_option('debug') ? '-g1' : '-g0']
  generated_options += {'c_args': part_options['c_args'] + quicker}
endif

private_libdir = get_option('libdir') / 'vhud'
prefix_from_bindir = '.'
foreach component : get_option('bindir').split('/')
  prefix_from_bindir = prefix_from_bindir / '..'
endforeach
private_libdir_from_bindir = prefix_from_bindir / private_libdir
library_folder = declare_dependency(
  compile_args: '-DLIBRARY_FOLDER_FROM_BINDIR="@0@"'.format(private_libdir_from_bindir),
)

subdir('base')
subdir('stacks')
subdir('symbolizer')
subdir('gl')
subdir('fonts')
subdir('render')
subdir('frame_debugger')
subdir('profiler')
subdir('hud')
subdir('viewer')
subdir('inject')
subdir('cli')

# Here, so that it is built as build/vhud.
vhud = executable(
  'vhud',
  link_whole: cli_lib,
  link_with: [relay_lib, report_lib, recording_lib, all_parts],
  link_args: '-Wl,--gc-sections',
  link_depends: symbolizer,
  dependencies: libc_parts,
  install: true,
)

if microhttpd.found()
  executable(
    'vhud-serve',
    'cli/serve/main.c',
    include_directories: root_include,
    link_with: [serve_lib, relay_lib, neutral_parts],
    link_args: '-Wl,--gc-sections',
    dependencies: [microhttpd, libc_parts],
    install: true,
  )
endif

install_man('cli/vhud.1')
install_data(
  'cli/completion.bash',
  rename: 'vhud',
  install_dir: get_option('datadir') / 'bash-completion/completions',
)
install_data('README.md', 'CHANGELOG.md', install_dir: get_option('datadir') / 'doc/vhud')
install_subdir('docs', install_dir: get_option('datadir') / 'doc/vhud')
install_headers('include/vhud.h')
import('pkgconfig').generate(
  name: 'vhud',
  description: 'Marks, scopes, counters and commands for the vhud graphics profiler',
  install_dir: get_option('datadir') / 'pkgconfig',
)

if get_option('demo')
  subdir('demo')
endif
if get_option('tests')
  subdir('tests')
endif
