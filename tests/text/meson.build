subdir('result')
subdir('search')
subdir('tokenizer')
