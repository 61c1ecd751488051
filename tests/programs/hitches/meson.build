# An app with hitches of known causes. Its functions must be there to be named, whatever the build.
foreach name, level : {'has_hitches': '-O2', 'has_hitches_unoptimized': '-O0'}
  executable(
    name,
    'has_hitches.c',
    c_args: [level, '-g', '-fno-optimize-sibling-calls'],
    dependencies: runner_dep,
    build_rpath: modules_path_from_subfolder,
  )
endforeach
executable('refuses_perf', 'refuses_perf.c', dependencies: dependency('libseccomp'))
shared_module('plug_in', 'plug_in.c', name_prefix: '', c_args: ['-g', '-fno-optimize-sibling-calls'])
executable(
  'takes_over_pipes',
  'takes_over_pipes.c',
  c_args: ['-fno-asynchronous-unwind-tables', '-fno-unwind-tables'],
  dependencies: runner_dep,
  build_rpath: modules_path_from_subfolder,
)
executable(
  'measures_gaps',
  'measures_gaps.c',
  dependencies: runner_dep,
  build_rpath: modules_path_from_subfolder,
)
