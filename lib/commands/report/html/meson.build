# Each asset becomes the inside of a C string. A question mark could start a trigraph.
assets = configuration_data()
foreach kind : ['css', 'js']
  text = import('fs').read('page.' + kind)
  foreach special : ['\\', '"', '?']
    text = text.replace(special, '\\' + special)
  endforeach
  assets.set(kind, text.replace('\n', '\\n"\n    "'))
endforeach

lib_sources += configure_file(input: 'assets.c.in', output: 'assets.c', configuration: assets)
lib_sources += files(
  'document.c',
  'remarks.c',
  'squarify.c',
  'tables.c',
  'windows.c',
)
