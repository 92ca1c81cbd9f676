embedded_texts += {
  'mw_html_style': meson.current_source_dir() / 'page.css',
  'mw_html_script': meson.current_source_dir() / 'page.js',
}
lib_sources += files(
  'document.c',
  'map.c',
  'remarks.c',
  'squarify.c',
  'tables.c',
  'windows.c',
)
