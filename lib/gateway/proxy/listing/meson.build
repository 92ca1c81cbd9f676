lib_sources += files(
  'estimate.c',
  'groups.c',
  'listing.c',
  'names.c',
  'own_tools.c',
  'routes.c',
)
