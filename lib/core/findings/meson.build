lib_sources += files(
  'findings.c',
  'rules.c',
)
