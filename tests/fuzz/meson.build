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
  'cli/recording/blocks',
  'cli/recording/change',
  'cli/recording/check',
  'cli/recording/csv',
  'cli/recording/details',
  'cli/recording/diff',
  'cli/recording/diff_output',
  'cli/recording/flame_chart',
  'cli/recording/hitches',
  'cli/recording/machine',
  'cli/recording/perfetto',
  'cli/recording/printing',
  'cli/recording/reader',
  'cli/recording/recording',
  'cli/recording/selection',
  'cli/recording/sites',
  'cli/recording/stutter_list',
  'cli/recording/summary',
  'cli/recording/trust',
  'cli/report/annotations',
  'cli/report/excerpt',
  'cli/report/frame_window',
  'cli/report/live_annotator',
  'cli/report/report',
  'cli/report/thinning',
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
  c_args: sanitizers + ['-O1'],
  link_args: sanitizers,
  implicit_include_directories: false,
)
