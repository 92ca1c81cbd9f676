lib_sources += files(
  'conceal.c',
  'harmless.c',
  'login.c',
  'redact.c',
  'secret.c',
  'unescape.c',
)
