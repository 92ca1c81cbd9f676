subdir('base')
subdir('doc')
