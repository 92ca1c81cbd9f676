lib_sources += files(
  'marks.c',
  'policy.c',
  'read.c',
)
