lib_sources += files(
  'findings.c',
  'filter.c',
)
