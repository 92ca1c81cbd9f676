lib_sources += files(
  'brief.c',
  'estimate.c',
  'groups.c',
  'listing.c',
  'names.c',
  'own_tools.c',
  'routes.c',
)
