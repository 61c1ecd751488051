sanitizers = ['-fsanitize=address,undefined,float-cast-overflow', '-fno-sanitize-recover=all']

# The parsers are compiled again, with sanitizers. What they call comes from the usual libraries.
parsers = []
foreach name : [
  'base/bytes',
  'base/choice',
  'base/comparison',
  'base/json',
  'base/text',
  'cli/launcher/config',
  'cli/recording/check',
  'cli/recording/csv',
  'cli/recording/details',
  'cli/recording/diff',
  'cli/recording/hitches',
  'cli/recording/perfetto',
  'cli/recording/reader',
  'cli/recording/recording',
  'cli/recording/summary',
  'cli/report/packing',
  'cli/report/report',
  'hud/arguments',
  'hud/bindings',
  'hud/command',
  'hud/key_names',
  'inject/launch/settings',
  'profiler/hitch/hitch',
  'profiler/trigger',
  'stacks/call_stack',
]
  parsers += '../..' / name + '.c'
endforeach

executable(
  'fuzz',
  'fuzz.c',
  parsers,
  page_source,
  dependencies: [parts_dep, cc.find_library('m')],
  link_with: recording_lib,
  c_args: sanitizers + ['-O1'],
  link_args: sanitizers,
  implicit_include_directories: false,
)
