lib_sources += files(
  'features.c',
  'formats.c',
  'ledger.c',
  'names.c',
  'records.c',
  'shell.c',
  'stream.c',
  'summary.c',
  'usage.c',
  'walk.c',
)
