feature_options = []
foreach feature, is_built : has
  feature_options += '-D@0@=@1@'.format(feature, is_built ? 'enabled' : 'disabled')
endforeach

# Meson has one C compiler a build, so the 32-bit library comes from a build of its own.
custom_target(
  output: 'libvhud.so',
  command: [
    files('build.sh'),
    '@SOURCE_ROOT@',
    '@OUTPUT@',
    get_option('cc32'),
    '-Ddebug=@0@'.format(get_option('debug')),
    '-Doptimization=' + get_option('optimization'),
    '-Dgl_xml=' + get_option('gl_xml'),
    '-Dfont=' + get_option('font'),
    '-Ddygraphs=' + get_option('dygraphs'),
    '-Dtls_model=' + get_option('tls_model'),
    feature_options,
    '-Dwerror=@0@'.format(get_option('werror')),
  ],
  build_always_stale: true,
  install: true,
  install_dir: private_libdir / 'i686',
)

# The launcher preloads $PLATFORM/libvhud.so. These are what that is for a 64-bit process.
foreach platform : ['haswell', 'x86_64', 'xeon_phi']
  run_command('ln', '-sfn', '.', meson.current_build_dir() / '..' / platform, check: true)
  install_symlink(platform, pointing_to: '.', install_dir: private_libdir)
endforeach
