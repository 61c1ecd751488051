gles = dependency('glesv2')
gl_headers = gles.partial_dependency(compile_args: true)
x11 = dependency('x11')
modules_path = '$ORIGIN:$ORIGIN/../../demo'
modules_path_from_subfolder = '$ORIGIN:$ORIGIN/..:$ORIGIN/../../../demo'

support_dep = declare_dependency(
  link_with: static_library(
    'support',
    'support/observe.c',
    'support/paint.c',
    dependencies: [demo_window_dep, gles],
  ),
  dependencies: [demo_window_dep, gles, libc_parts],
)
runner_dep = declare_dependency(
  link_whole: static_library('runner', 'support/runner.c', dependencies: support_dep),
  link_with: [gl_lib, base_lib],
  dependencies: support_dep,
)
shared_module(
  'glx_window',
  'support/glx_window.c',
  name_prefix: '',
  include_directories: root_include,
  dependencies: [dependency('glx'), dependency('xi'), x11],
)

foreach name : [
  'accumulates',
  'batch_sizes',
  'caches_programs',
  'changes_color',
  'chooses_own_names',
  'chooses_query_names',
  'client_arrays',
  'crowded_coverage',
  'composites_a_layer',
  'desktop_draws',
  'exits_mid_frame',
  'falls_idle',
  'fills_and_shades',
  'fixed_function',
  'gpu_writes',
  'handles_signals',
  'has_an_antipattern',
  'has_layers',
  'has_much_to_inspect',
  'has_symbol_clashes',
  'hides_a_heavy_draw',
  'hides_its_layers',
  'hides_its_load',
  'hostile_labels',
  'keeps_a_query_buffer',
  'keeps_legacy_state',
  'known_counts',
  'known_coverage',
  'leaves_an_error',
  'leaves_state',
  'looks_around',
  'makes_mistakes',
  'many_draws',
  'maps_mid_frame',
  'maps_persistently',
  'moves_by_the_clock',
  'multisampled',
  'never_swaps',
  'one_heavy_draw',
  'queues_work',
  'rejects_fragments',
  'relinks',
  'renews_its_context',
  'repaints_damage',
  'reports_resources',
  'restarts_primitives',
  'sampler_kinds',
  'short_lived_objects',
  'six_steps',
  'starts_out_of_view',
  'swaps_in_a_state',
  'switches_contexts',
  'talks_to_the_driver',
  'tilts_a_wall',
  'uploads_mid_frame',
  'uses_direct_state',
  'uses_the_header',
  'watches_the_clock',
  'ways_to_draw',
]
  executable(
    name,
    'scenes' / name + '.c',
    dependencies: [runner_dep, dependency('opengl')],
    build_rpath: modules_path,
    export_dynamic: name == 'has_symbol_clashes',
  )
endforeach

executable(
  'planted_bottleneck',
  'scenes/planted_bottleneck.c',
  'scenes/plants.c',
  dependencies: [runner_dep, dependency('opengl'), dependency('threads')],
  build_rpath: modules_path,
)

foreach name : ['has_symbol_clashes', 'looks_around']
  shared_module(
    name + '_plug_in',
    'scenes' / name + '.c',
    name_prefix: '',
    dependencies: runner_dep,
    link_args: '-Wl,-z,now',
    c_args: '-O0',
  )
endforeach

address_sanitizer = get_option('b_sanitize') == 'thread' ? [] : ['-fsanitize=address']
executable(
  'six_steps_asan',
  'scenes/six_steps.c',
  dependencies: runner_dep,
  build_rpath: modules_path,
  c_args: address_sanitizer,
  link_args: address_sanitizer,
)

executable(
  'many_windows',
  'presenting/many_windows.c',
  dependencies: [support_dep, x11],
  build_rpath: modules_path,
)

foreach name : ['platform_surface', 'two_threads']
  executable(
    name,
    'presenting' / name + '.c',
    dependencies: [support_dep, x11],
    build_rpath: modules_path,
  )
endforeach

foreach name, source : {
  'flips_planes': 'presenting/flips_planes.c',
  'keeps_pixels': 'presenting/keeps_pixels.c',
  'keeps_samples': 'presenting/keeps_pixels.c',
  'watches_egl': 'presenting/watches_egl.c',
}
  executable(
    name,
    source,
    dependencies: runner_dep,
    build_rpath: modules_path,
    c_args: name == 'keeps_samples' ? '-DSAMPLES=4' : [],
  )
endforeach

shared_module('opens_plug_ins', 'loading/opens_plug_ins.c', name_prefix: '', dependencies: runner_dep)
gl_pointers = shared_library(
  'gl_pointers',
  'loading/gl_pointers.c',
  link_args: '-Wl,--hash-style=sysv',
)
executable(
  'uses_gl_pointers',
  'loading/uses_gl_pointers.c',
  c_args: '-DIS_PROGRAM',
  link_with: gl_pointers,
)
shared_module('uses_gl_pointers', 'loading/uses_gl_pointers.c', name_prefix: '', link_with: gl_pointers)
shared_module(
  'has_gl_pointers',
  'loading/gl_pointers.c',
  'loading/uses_gl_pointers.c',
  name_prefix: '',
  link_args: '-Wl,-z,now',
)
shared_module(
  'bare_gl_pointers',
  'loading/gl_pointers.c',
  'loading/uses_gl_pointers.c',
  name_prefix: '',
  c_args: '-DIS_BARE',
  link_args: '-nostartfiles',
  override_options: ['b_sanitize=none'],
)

foreach name : ['forks_renderers', 'hosts_a_plug_in', 'looks_gl_up']
  executable(
    name,
    'loading' / name + '.c',
    dependencies: [gl_headers, libc_parts],
    build_rpath: '$ORIGIN',
    link_args: '-Wl,--enable-new-dtags',
  )
endforeach
executable(
  'does_nothing',
  'loading/does_nothing.c',
  link_args: '-static',
  override_options: ['b_sanitize=none'],
)

shims = [
  'blob_cache',
  'dlsym_overlay',
  'foreign_peers',
  'late_rasterizer',
  'mock_evdev',
  'mock_kms',
  'mock_nvml',
  'native_fences',
  'never_the_same',
  'no_profile_bits',
  'one_context_only',
  'other_overlay',
  'pbuffer_window',
  'pipelined_gpu',
  'scarce_memory',
  'starving_gpu',
  'steady_timestamps',
  'swap_chain',
]
foreach name : shims
  shared_module(
    name,
    'shims' / name + '.c',
    name_prefix: '',
    include_directories: root_include,
    dependencies: [gl_headers, system_headers, libc_parts],
  )
endforeach
shared_module(
  'nvidia-worker',
  'shims/unseen_worker.c',
  dependencies: libc_parts,
)
shared_module(
  'private_dlsym_overlay',
  'shims/dlsym_overlay.c',
  name_prefix: '',
  c_args: '-DIS_PRIVATE',
  dependencies: [gl_headers, libc_parts],
)

# The tests compile it again for other processors.
null_driver = shared_library(
  'null_driver',
  'foreign/null_driver.c',
  dependencies: gl_headers,
  link_args: '-Wl,-Bsymbolic',
)
executable('times_calls', 'timing/times_calls.c', dependencies: gl_headers, link_with: null_driver)
executable('takes_turns', 'timing/takes_turns.c', dependencies: support_dep, build_rpath: modules_path)
executable(
  'spends_time',
  'timing/spends_time.c',
  dependencies: [support_dep, dependency('threads')],
  build_rpath: modules_path,
)

subdir('clock')
subdir('ending')
subdir('events')
subdir('hazards')
subdir('replay')
subdir('threads')
subdir('conditions')
subdir('hitches')
subdir('stacks')
subdir('symbols')
