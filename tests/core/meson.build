subdir('base')
subdir('os')
subdir('shell')
subdir('doc')
