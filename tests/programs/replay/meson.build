# Apps with frames that are hard to replay.
foreach name : [
  'draws_to_layers',
  'makes_bad_calls',
  'shares_its_maps',
  'unpacks_pixels',
  'uses_extensions',
  'writes_indirectly',
]
  executable(
    name,
    name + '.c',
    'tools.c',
    dependencies: [runner_dep, dependency('opengl')],
    build_rpath: modules_path_from_subfolder,
  )
endforeach

executable(
  'random_frames',
  'random/caches.c',
  'random/frames.c',
  'random/links.c',
  'random/pixels.c',
  'random/stores.c',
  'random/uploads.c',
  'tools.c',
  dependencies: [runner_dep, dependency('opengl')],
  build_rpath: modules_path_from_subfolder,
)
