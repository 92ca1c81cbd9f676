lib_sources += files(
  'launchers.c',
  'package.c',
  'package_spec.c',
  'unwrap.c',
  'serve.c',
  'wrapped.c',
)
