# Apps whose frames raise errors, or meet a condition.
foreach name : ['has_an_odd_frame', 'raises_errors']
  executable(name, name + '.c', dependencies: runner_dep, build_rpath: modules_path_from_subfolder)
endforeach
