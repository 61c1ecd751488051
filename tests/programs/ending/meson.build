# Apps with exit handlers, children and files.
foreach name : ['ends_early', 'has_exit_handler', 'has_relatives']
  executable(name, name + '.c', dependencies: support_dep, build_rpath: modules_path_from_subfolder)
endforeach
executable(
  'does_nothing_static_pie',
  '../loading/does_nothing.c',
  c_args: '-fPIE',
  link_args: '-static-pie',
  override_options: ['b_sanitize=none'],
)
