cli_lib = static_library(
  'cli',
  'main.c',
  'preload.c',
  'usage.c',
  dependencies: declare_dependency(
    compile_args: [
      '-DVHUD_VERSION="@0@"'.format(meson.project_version()),
      '-DLIBRARY_FOLDER_FROM_BINDIR="@0@"'.format(private_libdir_from_bindir),
    ],
  ),
  kwargs: part_options,
)
