inject_sources += files(
  'egl.c',
  'glx.c',
  'kms.c',
  'objects.c',
)
