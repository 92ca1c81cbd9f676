lib_sources += files(
  'corpus.c',
  'query.c',
  'search.c',
  'terms.c',
  'thesaurus.c',
  'verbs.c',
)
