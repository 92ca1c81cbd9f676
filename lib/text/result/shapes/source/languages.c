/* The table of languages. Those that need the same treatment share a row. */
#include "text/result/shapes/source/internal.h"

enum {
    LEAST_SIGNS = 3,
    MOST_SIGNS = 16, /* The first to get so many wins, before strings of other code mislead us. */
    SIGNED_LINES = 1500,
};

#define SIGNS(...)        \
    (const char *const[]) \
    {                     \
        __VA_ARGS__, NULL \
    }

static const mw_language languages[] = {
    /* Python */
    {"#", MW_TRIPLE_QUOTES, "def", "class", "async",
     SIGNS("def *:", "def *(", "def *,", "def *...", "async def ", "class *:", "from ",
           "elif *:", "if *:", "for *:", "try:", "self.*)", "\"\"\"", "__all__")},
    /* Ruby */
    {"#", MW_HEREDOCS | MW_REGEXES, "def", "class module", "private protected public",
     SIGNS("end\n", "require '", "require \"", "require_relative ", "elsif ", "attr_", "unless ")},
    /* Shell */
    {"#", MW_HEREDOCS | MW_BARE_FUNCTIONS, "function", "", "",
     SIGNS("#!/*sh", "fi\n", "done\n", "esac\n", "if [", "if test ", "echo \"*\"", "local ")},
    /* SQL */
    {"--", MW_BLOCK_COMMENTS | MW_ANY_CASE, "function procedure trigger",
     "table view index type sequence schema domain aggregate",
     "create or replace unique temp temporary materialized virtual",
     SIGNS("CREATE ", "create table ", "create or ", "create index ", "ALTER TABLE ",
           "INSERT INTO ", "COMMENT ON ")},
    /* Go */
    {"//", MW_BLOCK_COMMENTS | MW_BACKTICKS, "func", "type", "",
     SIGNS("func (", "func *{", "package ", "if err ", "\"fmt\"\n", "type *struct {", "import (",
           "defer ", "for _, ")},
    /* Rust */
    {"//", MW_BLOCK_COMMENTS | MW_LONG_STRINGS, "fn",
     "struct enum union trait impl mod type macro_rules", "pub async unsafe const extern default",
     SIGNS("fn ", "pub ", "pub(", "impl ", "impl<", "#[", "use std::", "use crate::", "let mut ")},
    /* Kotlin and Swift */
    {"//", MW_BLOCK_COMMENTS | MW_TRIPLE_QUOTES, "fun func init deinit subscript constructor",
     "class struct enum interface protocol extension object actor typealias",
     "public private fileprivate internal protected open final abstract override static data "
     "sealed inner inline value suspend operator infix tailrec companion annotation mutating "
     "convenience required indirect nonisolated actual expect external",
     SIGNS("fun ", "val ", "private val ", "private fun ", "override fun", "public fun",
           "internal fun", "@Test fun", "func ", "private func ", "static func ", "mutating func ",
           "extension ", "guard ", "init(", "import Foundation", "public var ", "if let ",
           "private struct ", "import XCTest", "case .", "let *)", "public init")},
    /* PHP */
    {"//", MW_BLOCK_COMMENTS | MW_HEREDOCS, "function", "class interface trait enum",
     "public private protected static final abstract readonly",
     SIGNS("<?php", "$*;", "public function ", "private function ", "protected function ",
           "public static function ", "if ($", "return $", "foreach ($")},
    /* Perl. It repeats the signs that it shares with PHP, so that its own decide. */
    {"#", MW_HEREDOCS | MW_REGEXES | MW_POD, "sub", "package", "",
     SIGNS("sub ", "my ", "my(", "our ", "use strict", "use warnings", "package *;", "=head",
           "=item", "=cut", "1;\n", "$*;", "if ($", "return $")},
    /* JavaScript and TypeScript */
    {"//", MW_BLOCK_COMMENTS | MW_BACKTICKS | MW_REGEXES | MW_BARE_FUNCTIONS | MW_FUNCTION_VALUES,
     "function", "class interface enum type namespace module",
     "export default declare async abstract const",
     SIGNS("function ", "async ", "export ", "import *';", "import *\";", "import {", "const *{",
           "const *);", "const *)", "const *[", "let *;", "var *;", "var *{", "var *,",
           "module.exports", "exports.", "declare ", "interface ", "readonly ", "});", "})\n",
           "constructor(", "'use strict'", "\"use strict\"")},
    /* C, C++, Java and C# */
    {"//", MW_BLOCK_COMMENTS | MW_TRIPLE_QUOTES | MW_BARE_FUNCTIONS | MW_PROTOTYPES, "",
     "class struct union enum interface record namespace",
     "public private protected internal static final abstract sealed partial readonly typedef "
     "inline unsafe",
     SIGNS("#include", "#define ", "#if", "#endif", "#pragma ", "typedef ", "static ", "extern ",
           "struct ", "template", "void ", "int ", "using *;", "import java", "package *;",
           "public *{", "public *)", "public *;", "private *;", "@Override", "{\n")},
};

/* A sign that ends in a line break must be the whole line. */
static bool matches(const char *sign, mw_str line)
{
    size_t at = 0;
    while (at < line.len && sign[at] != '\0' && sign[at] != '*' && sign[at] == line.ptr[at])
        at++;
    if (sign[at] == '*')
        return mw_ends_with(line, sign + at + 1);
    return sign[at] == '\0' || (sign[at] == '\n' && at == line.len);
}

bool mw_has_sign(const mw_language *language, mw_str line)
{
    for (const char *const *sign = language->signs; line.len > 0 && *sign; sign++)
        if (**sign == line.ptr[0] && matches(*sign, line))
            return true;
    return false;
}

const mw_language *mw_language_of(mw_str sample)
{
    size_t signs[MW_COUNT(languages)] = {0};
    size_t best = 0;
    mw_numbered_text in = mw_listing_of(sample);
    while (signs[best] < MOST_SIGNS && in.line < SIGNED_LINES && mw_listing_next(&in)) {
        mw_str line = mw_trim(in.text);
        for (size_t i = 0; i < MW_COUNT(languages); i++) {
            signs[i] += mw_has_sign(&languages[i], line);
            best = signs[i] > signs[best] ? i : best;
        }
    }
    return signs[best] >= LEAST_SIGNS ? &languages[best] : NULL;
}
