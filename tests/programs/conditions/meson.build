# Apps whose frames raise errors, or meet a condition.
foreach name : ['raises_errors']
  executable(name, name + '.c', dependencies: runner_dep, build_rpath: modules_path_from_subfolder)
endforeach
