clock_hook_sources = files('conditions.c', 'libc.c', 'signals.c', 'threads.c')
if has['kms']
  clock_hook_sources += files('drm.c')
endif

# These are compiled once for each size of time_t that the C library offers.
timed_sources = files('deadlines.c', 'reading.c', 'syscalls.c', 'timeouts.c', 'timers.c')
time64_args = ['-D_TIME_BITS=64', '-D_FILE_OFFSET_BITS=64']
time_abis = {'time': []}
time_size = cc.sizeof('time_t', prefix: '#include <time.h>')
if cc.sizeof('time_t', prefix: '#include <time.h>', args: time64_args) > time_size
  time_abis = {'time': ['-DHAS_SECOND_TIME_ABI'], 'time64': time64_args + '-DSECOND_TIME_ABI'}
endif

clock_hook_libs = []
foreach name, arguments : time_abis
  clock_hook_libs += static_library(
    name + '_hooks',
    timed_sources,
    dependencies: declare_dependency(compile_args: arguments),
    kwargs: part_options,
  )
endforeach
