lib_sources += files(
  'inside.c',
  'methods.c',
  'notices.c',
  'questions.c',
  'request.c',
  'server.c',
  'tools.c',
)
