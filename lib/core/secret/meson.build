lib_sources += files(
  'conceal.c',
  'encoding.c',
  'harmless.c',
  'login.c',
  'redact.c',
  'secret.c',
  'unescape.c',
)
