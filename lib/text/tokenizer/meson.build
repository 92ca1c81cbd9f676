lib_sources += files(
  'avx512.c',
  'bpe.c',
  'estimate.c',
  'memo.c',
  'merge_avx512.c',
  'merge_long.c',
  'merge_short.c',
  'open.c',
  'perfect_hash.c',
  'probe.c',
  'probe_avx512.c',
  'rank_file.c',
  'split.c',
  'split_avx512.c',
  'split_window.c',
  'tokenizer.c',
  'vocab.c',
  'vocab_build.c',
)

vocab_license = files('vocab/LICENSE')

# The built-in vocabularies are made now, by the code that loads a rank file at run time.
assert(
  build_machine.endian() == host_machine.endian(),
  'the vocabularies must be built on a machine of the same byte order',
)
generate_vocab = executable(
  'generate',
  'generate.c',
  'estimate_tables.c',
  'merge_long.c',
  'perfect_hash.c',
  'rank_file.c',
  'vocab.c',
  'vocab_build.c',
  '../../core/base/arena.c',
  '../../core/base/base64.c',
  '../../core/base/buf.c',
  '../../core/base/error.c',
  '../../core/base/map.c',
  '../../core/base/str.c',
  # The project's own arguments do not reach a native program.
  c_args: [lib_args, '-D_GNU_SOURCE', '-D_DARWIN_C_SOURCE'],
  include_directories: [public_include, private_include],
  native: true,
)
foreach name : ['cl100k_base', 'o200k_base']
  lib_sources += custom_target(
    name,
    input: 'vocab' / name + '.tiktoken',
    output: name + '.c',
    command: [generate_vocab, '@INPUT@', 'mw_' + name, '@OUTPUT@'],
  )
endforeach
lib_sources += custom_target(
  'estimate_weights',
  input: 'vocab/cl100k_base.tiktoken',
  output: 'estimate_weights.c',
  command: [generate_vocab, '@INPUT@', 'weights', '@OUTPUT@'],
)
