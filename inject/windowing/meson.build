inject_sources += files(
  'egl.c',
  'egl_guard.c',
  'gbm.c',
  'glx.c',
  'kms.c',
  'kms_library.c',
  'kms_planes.c',
  'native_fence.c',
  'objects.c',
)
