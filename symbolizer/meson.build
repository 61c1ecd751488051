# A cross build seldom has the other machine's libraries, and works without them.
wants_symbolizer = get_option('symbolizer')
if meson.is_cross_build() and wants_symbolizer.enabled()
  wants_symbolizer = false
endif
symbolizer_packages = [
  dependency('libdw', version: '>= 0.188', include_type: 'system', required: wants_symbolizer),
  dependency('libelf', include_type: 'system', required: wants_symbolizer),
  cc.find_library('iberty', required: wants_symbolizer),
]
has_symbolizer = true
foreach package : symbolizer_packages
  has_symbolizer = has_symbolizer and package.found()
endforeach
summary('symbolizer', has_symbolizer, section: 'Features', bool_yn: true)
assert(has_symbolizer or not get_option('tests'), 'the tests need -Dsymbolizer=enabled')

if has_symbolizer
  symbolizer_lib = static_library(
    'symbolizer',
    'call_instruction.c',
    'debug_info.c',
    'demangle.c',
    'download.c',
    'elf_file.c',
    'frame_pointer.c',
    'main.c',
    'module_files.c',
    'names.c',
    'ranges.c',
    'regular_file.c',
    'sources.c',
    'symbol_table.c',
    'unwinding.c',
    dependencies: symbolizer_packages,
    kwargs: part_options,
  )
endif
