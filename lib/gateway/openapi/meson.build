lib_sources += files(
  'schema_keywords.c',
  'schema_plan.c',
  'schema_read.c',
  'schema_text.c',
  'schema_write.c',
)
