subdir('base')
subdir('shell')
subdir('doc')
