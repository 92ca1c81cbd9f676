subdir('config')
subdir('permissions')
