subdir('oauth')
subdir('rpc')
subdir('server')
