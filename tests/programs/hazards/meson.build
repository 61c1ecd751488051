# Apps with draws that vhud must leave alone.
foreach name : [
  'alternates_contexts',
  'holds_a_program',
  'keeps_results',
  'keeps_results_in_legacy_gl',
  'makes_names',
  'paints_its_window',
  'rotates_its_targets',
]
  executable(
    name,
    name + '.c',
    dependencies: [runner_dep, dependency('opengl')],
    build_rpath: modules_path_from_subfolder,
  )
endforeach
