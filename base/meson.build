# Each HAS_ is 0 or 1, so that plain C can test it.
build_options = configuration_data()
foreach feature, is_built : has
  build_options.set10('HAS_' + feature.to_upper(), is_built)
endforeach
configure_file(output: 'build_options.h', configuration: build_options)

# In a header of its own, since nearly every file includes it.
configure_file(
  output: 'tls_model.h',
  configuration: {'TLS_MODEL': '"@0@"'.format(get_option('tls_model'))},
)

base_lib = static_library(
  'base',
  'app_memory.c',
  'arena.c',
  'array.c',
  'base64.c',
  'bytes.c',
  'choice.c',
  'code_owner.c',
  'comparison.c',
  'descriptor.c',
  'digest.c',
  'disk_cache.c',
  'driver_library.c',
  'driver_threads.c',
  'elf_object.c',
  'error.c',
  'file.c',
  'float_state.c',
  'fork.c',
  'guest.c',
  'id_map.c',
  'image.c',
  'json.c',
  'loader_error.c',
  'log.c',
  'messages.c',
  'number.c',
  'output.c',
  'output_kind.c',
  'own_time.c',
  'patterns.c',
  'pixels.c',
  'qoi_code.c',
  'real_time.c',
  'run_clock.c',
  'sandbox.c',
  'shader_sources.c',
  'slow_path.c',
  'spare_stack.c',
  'stb_image_write_code.c',
  'stb_memory.c',
  'symbol.c',
  'text.c',
  'thread.c',
  'time_account.c',
  'variant_refusal.c',
  'wakeup.c',
  dependencies: [stb_headers, libc_parts],
  kwargs: part_options,
)
