gl_generate = [
  python,
  '-B',
  files('generator/generate.py'),
  get_option('gl_xml'),
  files('policy.txt'),
  '@OUTPUT@',
]
gl_generator_modules = files(
  'generator/c_code.py',
  'generator/emit.py',
  'generator/emit_recording.py',
  'generator/policy.py',
  'generator/registry.py',
)

gl_notes = files('notes.txt')

gl_generated = custom_target(
  output: ['gl_api.h', 'gl_tables.c'],
  command: gl_generate,
  depend_files: gl_generator_modules,
)
gl_api = declare_dependency(sources: gl_generated[0], dependencies: egl_headers)

gl_lib = static_library(
  'gl',
  'ask_textures.c',
  'blend.c',
  'context.c',
  'debug_output.c',
  'draw.c',
  'driver.c',
  'edits.c',
  'features.c',
  'feedback.c',
  'formats.c',
  'guard.c',
  'habits.c',
  'hazards.c',
  'image_size.c',
  'ledger.c',
  'lists.c',
  'lodgers.c',
  'mip_charts.c',
  'names.c',
  'object.c',
  'own_objects.c',
  'program.c',
  'queries.c',
  'samplers.c',
  'shader_stores.c',
  'shape.c',
  'stand_ins.c',
  'track_buffers.c',
  'track_programs.c',
  'track_textures.c',
  'tracked.c',
  'twin.c',
  'uniforms.c',
  'unpack.c',
  'wait.c',
  gl_generated[1],
  dependencies: gl_api,
  kwargs: part_options,
)
