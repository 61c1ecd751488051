# A program looks for the symbolizer in its own folder too.
run_command(
  'ln',
  '-sfn',
  meson.project_build_root() / 'inject/vhud-symbolizer',
  meson.current_build_dir() / 'vhud-symbolizer',
  check: true,
)

foreach name : ['host', 'names']
  executable(
    name,
    name + '.c',
    include_directories: root_include,
    link_with: [stacks_lib, base_lib],
    link_depends: symbolizer,
    dependencies: libc_parts,
  )
endforeach

unwinds = static_library('unwinds', 'unwinds.c', include_directories: root_include)
foreach name, options : {
  'unoptimized': ['-O0'],
  'optimized': ['-O2'],
  'hardened': ['-O2', '-fno-omit-frame-pointer', '-fstack-clash-protection'],
}
  executable(
    'unwinds_' + name,
    'shapes.c',
    c_args: options,
    include_directories: root_include,
    link_whole: unwinds,
    link_with: [stacks_lib, base_lib],
    link_depends: symbolizer,
    dependencies: libc_parts,
  )
endforeach
