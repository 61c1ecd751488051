parts_dep = declare_dependency(
  link_with: all_parts,
  link_args: '-Wl,--gc-sections',
  include_directories: root_include,
  dependencies: [gl_api, system_headers, libc_parts],
)

if get_option('b_sanitize') == 'none'
  subdir('fuzz')
endif
subdir('tools')
subdir('unit')
subdir('programs')
