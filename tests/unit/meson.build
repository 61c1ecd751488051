stand_in_driver = shared_library(
  'stand_in_driver',
  'stand_in_driver.c',
  include_directories: root_include,
  link_args: '-Wl,-z,relro,-z,now',
)
executable(
  'units',
  'base.c',
  'counters.c',
  'deadline_source.c',
  'debugger.c',
  'diagnosis.c',
  'display_lock.c',
  'drm.c',
  'fence_race.c',
  'fonts.c',
  'gl.c',
  'history.c',
  'hud.c',
  'layout.c',
  'likely_limit.c',
  'main.c',
  'messages.c',
  'profile.c',
  'replay.c',
  'sampler.c',
  'timer_choice.c',
  link_with: [recording_lib, stand_in_driver],
  dependencies: [parts_dep, dependency('cmocka')],
  implicit_include_directories: false,
)

subdir('session')
