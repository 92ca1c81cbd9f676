subdir('tokenizer')
subdir('search')
subdir('result')
