inject_gl_lib = static_library(
  'inject_gl',
  'capture_request.c',
  'damage.c',
  'error_check.c',
  'frame_ops.c',
  'kms/gbm.c',
  'kms/kms.c',
  'kms/kms_library.c',
  'kms/kms_planes.c',
  'offscreen.c',
  'sparing.c',
  'windowing/egl.c',
  'windowing/egl_guard.c',
  'windowing/glx.c',
  'windowing/native_fence.c',
  'windowing/objects.c',
  dependencies: [gl_api, system_headers],
  kwargs: part_options,
)

gl_hooks_lib = static_library(
  'gl_hooks',
  'hooks/dispatch.c',
  'hooks/egl.c',
  'hooks/frame_end.c',
  'hooks/gbm.c',
  'hooks/glx.c',
  'hooks/interposers.c',
  'hooks/symbol_clashes.c',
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
