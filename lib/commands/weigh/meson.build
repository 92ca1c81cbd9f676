lib_sources += files(
  'diff.c',
  'distinct.c',
  'scan.c',
  'snapshot.c',
  'snapshot_file.c',
  'tally.c',
)
