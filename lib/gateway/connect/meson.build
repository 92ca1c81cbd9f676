lib_sources += files(
  'behind_proxy.c',
  'connect.c',
  'login.c',
  'saved_list.c',
  'sent.c',
  'weight.c',
  'signin_entry.c',
  'survey.c',
)
