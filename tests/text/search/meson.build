unit_tests += [
  'text/search/quality',
  'text/search/ranking',
]
