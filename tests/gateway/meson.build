subdir('openapi')
subdir('policy')
subdir('proxy')
subdir('rest')
