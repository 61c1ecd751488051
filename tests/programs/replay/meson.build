# Apps with frames that are hard to replay.
foreach name : ['makes_bad_calls', 'shares_its_maps', 'unpacks_pixels', 'writes_indirectly']
  executable(
    name,
    name + '.c',
    'tools.c',
    dependencies: [runner_dep, dependency('opengl')],
    build_rpath: modules_path_from_subfolder,
  )
endforeach
