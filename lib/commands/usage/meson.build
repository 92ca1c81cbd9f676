lib_sources += files(
  'call_log.c',
  'features.c',
  'formats.c',
  'names.c',
  'records.c',
  'shell.c',
  'spans.c',
  'stream.c',
  'summary.c',
  'usage.c',
  'walk.c',
)
