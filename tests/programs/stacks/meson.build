# The programs that test stacks. Optimized, they would make tail calls, which leave no frame.
foreach name : ['issues_events', 'issues_legacy_draws', 'wraps_its_draws']
  executable(
    name,
    name + '.c',
    dependencies: [runner_dep, dependency('opengl')],
    build_rpath: modules_path_from_subfolder,
    override_options: ['optimization=0', 'debug=true'],
  )
endforeach
