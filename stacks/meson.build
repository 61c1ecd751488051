stacks_lib = static_library(
  'stacks',
  'call_stack.c',
  'mappings.c',
  'modules.c',
  'stack.c',
  'symbols.c',
  'unwinder.c',
  kwargs: part_options,
)
