lib_sources += files(
  'address.c',
  'authorize.c',
  'bearer.c',
  'callback.c',
  'challenge.c',
  'discovery.c',
  'form.c',
  'identity.c',
  'redirect.c',
  'signin.c',
  'store.c',
  'token.c',
)
