gles = dependency('glesv2')
gl_headers = gles.partial_dependency(compile_args: true)

support_dep = declare_dependency(
  link_with: static_library(
    'support',
    'support/observe.c',
    'support/paint.c',
    'support/runner.c',
    dependencies: [demo_window_dep, gles],
  ),
  dependencies: [demo_window_dep, gles, libc_parts],
)

foreach name : [
  'accumulates',
  'batch_sizes',
  'client_arrays',
  'gpu_writes',
  'handles_signals',
  'hostile_labels',
  'leaves_an_error',
  'multisampled',
  'one_heavy_draw',
  'relinks',
  'sampler_kinds',
  'short_lived_objects',
  'six_steps',
  'uploads_mid_frame',
  'watches_the_clock',
  'ways_to_draw',
]
  executable(
    name,
    'scenes' / name + '.c',
    dependencies: support_dep,
    build_rpath: '$ORIGIN/../../demo',
  )
endforeach

foreach name : ['never_the_same', 'one_context_only']
  shared_module(
    name,
    'shims' / name + '.c',
    name_prefix: '',
    include_directories: root_include,
    dependencies: [gl_headers, libc_parts],
  )
endforeach

executable('looks_gl_up', 'loading/looks_gl_up.c', dependencies: [gl_headers, libc_parts])
