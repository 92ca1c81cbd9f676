subdir('policy')
subdir('proxy')
subdir('rest')
