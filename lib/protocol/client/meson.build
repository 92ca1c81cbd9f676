lib_sources += files(
  'calls.c',
  'client.c',
  'forms.c',
  'handshake.c',
  'job.c',
  'list.c',
  'notifications.c',
  'param_headers.c',
  'questions.c',
  'revision.c',
)
