lib_sources += files(
  'package.c',
  'package_spec.c',
  'wrapped.c',
)
