gl_platform_sources = []
gl_platform_hooks = []
if has['kms']
  gl_platform_sources += files('kms/gbm.c', 'kms/kms.c', 'kms/kms_library.c', 'kms/kms_painter.c', 'kms/kms_planes.c')
  gl_platform_hooks += files('hooks/gbm.c')
endif
if has['x11']
  gl_platform_sources += files('windowing/glx.c')
  gl_platform_hooks += files('hooks/glx.c')
endif

inject_gl_lib = static_library(
  'inject_gl',
  'api_ops.c',
  'capture_omissions.c',
  'capture_request.c',
  'capture_turn.c',
  'damage.c',
  'error_check.c',
  'error_count.c',
  'error_search.c',
  'frame_ops.c',
  'kept_frame.c',
  'overlay.c',
  'present.c',
  'program_binaries.c',
  'source_cache.c',
  'sparing.c',
  'surface.c',
  'surface_ops.c',
  'timing.c',
  'windowing/egl.c',
  'windowing/egl_guard.c',
  'windowing/native_fence.c',
  'windowing/objects.c',
  'windowing/stand_in.c',
  gl_platform_sources,
  dependencies: [gl_api, system_headers],
  kwargs: part_options,
)

gl_hooks_lib = static_library(
  'gl_hooks',
  'hooks/api_hooks.c',
  'hooks/dispatch.c',
  'hooks/egl.c',
  'hooks/frame_end.c',
  'hooks/interposers.c',
  'hooks/no_error.c',
  'hooks/repeats.c',
  'hooks/symbol_clashes.c',
  'hooks/unknown_commands.c',
  gl_platform_hooks,
  dependencies: [gl_api, system_headers],
  kwargs: part_options,
)

gl_entries_lib = static_library(
  'gl_entries',
  custom_target(
    input: ['generator/generate_entries.py', gl_generator_inputs, 'notes.txt'],
    output: 'gl_entries.c',
    depend_files: gl_generator_modules,
    kwargs: gl_generator_options,
  ),
  # The parameters have gl.xml's names.
  dependencies: [gl_api, declare_dependency(compile_args: '-Wno-shadow')],
  kwargs: generated_options,
)
