lib_sources += files(
  'api_server.c',
  'behind_proxy.c',
  'connect.c',
  'login.c',
  'saved_list.c',
  'sent.c',
  'weight.c',
  'signin_entry.c',
  'survey.c',
)
