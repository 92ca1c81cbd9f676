/* Which text of a tool is searched, and as which field. */
#include "core/base/unicode.h"
#include "text/search/internal.h"

enum {
    LONGEST_SUMMARY = 240
};

static mw_str first_sentence(mw_str text)
{
    static const char *const ends[] = {". ", ".\n", ".\r", "\n\n", "\r\n\r", "。"};
    mw_str sentence = mw_utf8_prefix(text, LONGEST_SUMMARY);
    for (size_t i = 0; i < MW_COUNT(ends); i++) {
        const char *end = mw_find(sentence, mw_cstr(ends[i]));
        if (end)
            sentence = mw_str_between(text.ptr, end);
    }
    while (sentence.len < text.len && mw_is_alnum(text.ptr[sentence.len]))
        sentence.len++;
    return sentence;
}

/* Where a sentence starts with the word; elsewhere it may be about a parameter, or about data. */
static bool is_deprecated(mw_str description)
{
    mw_str first;
    for (mw_str sentence; mw_split(&description, '.', &sentence);)
        if (mw_next_word(&sentence, &first) && mw_str_equal_nocase(first, MW_STR("deprecated")))
            return true;
    return false;
}

/* Names, descriptions and allowed values, at any depth; not the keywords of JSON Schema. */
static void read_schema(mw_lexicon *lexicon, const mw_node *schema)
{
    mw_each_child(member, schema) {
        if (member->kind == MW_STRING) {
            if (mw_str_is(member->key, "description") || mw_str_is(member->key, "const"))
                mw_lexicon_read(lexicon, member->text);
        } else if (mw_str_is(member->key, "properties")) {
            mw_each_child(property, member) {
                mw_lexicon_read(lexicon, property->key);
                read_schema(lexicon, property);
            }
        } else if (mw_str_is(member->key, "enum")) {
            mw_each_child(value, member)
                mw_lexicon_read(lexicon, mw_string_bytes(value));
        } else {
            read_schema(lexicon, member);
        }
    }
}

static mw_tool_terms read_tool(mw_lexicon *lexicon, const mw_searchable *entry)
{
    const mw_node *tool = entry->tool;
    const mw_node *title = mw_get(tool, "title");
    if (!mw_string(title))
        title = mw_get_path(tool, "annotations.title");
    mw_str description = mw_trim(mw_string_bytes(mw_get(tool, "description")));
    mw_str summary = first_sentence(description);
    const mw_str texts[] = {
        [MW_SEARCH_SERVER] = mw_cstr(entry->server),
        [MW_SEARCH_NAME] = mw_string_bytes(mw_get(tool, "name")),
        [MW_SEARCH_TITLE] = mw_string_bytes(title),
        [MW_SEARCH_SUMMARY] = summary,
        [MW_SEARCH_DETAILS] = mw_str_skip(description, summary.len),
    };
    mw_tool_terms terms = {
        .name_plurals = mw_lexicon_plurals(lexicon, texts[MW_SEARCH_NAME]),
        .title_plurals = mw_lexicon_plurals(lexicon, texts[MW_SEARCH_TITLE]),
        .is_deprecated = is_deprecated(description),
    };
    for (size_t field = 0; field < MW_COUNT(texts); field++)
        terms.fields[field] = mw_lexicon_phrase(lexicon, texts[field]);
    read_schema(lexicon, mw_get(tool, "inputSchema"));
    terms.fields[MW_SEARCH_PARAMETERS] = mw_lexicon_take(lexicon);
    mw_phrase server = terms.fields[MW_SEARCH_SERVER];
    for (size_t i = 0; i < server.count; i++)
        mw_term_at(lexicon, server.items[i])->in_server_name = true;
    return terms;
}

mw_corpus mw_corpus_read(mw_lexicon *lexicon, const mw_searchable *tools, size_t count)
{
    mw_corpus corpus = {0};
    for (size_t i = 0; i < count; i++)
        mw_push(lexicon->arena, &corpus.tools, read_tool(lexicon, &tools[i]));
    mw_each(term, &lexicon->terms)
        (*term)->in_tools = true;
    for (size_t field = 0; field < MW_SEARCH_FIELDS; field++) {
        size_t total = 0;
        size_t present = 0;
        mw_each(tool, &corpus.tools) {
            total += tool->fields[field].count;
            present += tool->fields[field].count > 0;
        }
        corpus.mean_length[field] = (double)total / (double)MW_MAX(present, 1);
    }
    return corpus;
}
