unit_tests += [
  'text/tokenizer/encodings',
  'text/tokenizer/estimates',
  'text/tokenizer/fast_paths',
  'text/tokenizer/plug_in',
  'text/tokenizer/rank_file',
]
