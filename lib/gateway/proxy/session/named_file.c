/*
 * Tells a call that reads a file from one that lists, searches or runs something under a path. A
 * model edits from what it reads, so a doubt goes to the file: that only costs what it always did.
 */
#include "gateway/proxy/session/budget.h"

#include "core/doc/json.h"

/* Words in the name of an argument or a tool. */
#define FILE_WORDS "file files filename filenames filepath filepaths"
#define PATH_WORDS "path paths pathname uri uris url urls"
#define FOLDER_WORDS "dir dirs directory directories folder folders"
#define SEARCH_WORDS "search find grep glob pattern patterns regex query sql command"
#define OTHER_VERBS "list ls tree diff run exec execute"
#define READING_WORDS "read cat open view content contents"

enum {
    ARGUMENT_DEPTH = 4, /* as in {"files": [{"path": "a.c"}]} */
};

static bool has_word(mw_str name, const char *words)
{
    for (mw_str word; mw_next_word(&name, &word);)
        if (mw_is_listed_nocase(word, words))
            return true;
    return false;
}

/* Makefile and LICENSE have no extension, and are files all the same. */
static bool is_file_name(mw_str name)
{
    return mw_find(name, MW_STR(".")) || mw_ends_with(name, "file") ||
           mw_span(name, mw_is_upper, "_-").len == name.len;
}

/* `is_meant_as_file` says that the names around the path speak of a file, or of reading. */
static bool is_file_path(mw_str path, bool is_meant_as_file)
{
    if (mw_starts_with_nocase(path, "http://") || mw_starts_with_nocase(path, "https://") ||
        mw_until(path, "*\n").len < path.len)
        return false;
    size_t start = path.len;
    while (start > 0 && !mw_is_one_of(path.ptr[start - 1], "/\\"))
        start--;
    mw_str name = mw_str_skip(path, start);
    return name.len > 0 && !mw_is_listed(name, ". .. ~") &&
           (is_meant_as_file || is_file_name(name));
}

/* Such as src/main.c, which is a file whatever a reading tool calls its argument. */
static bool is_plainly_file(mw_str text)
{
    return mw_until(text, " ").len == text.len && mw_until(text, "/\\").len < text.len &&
           is_file_path(text, false);
}

static bool holds_file(const mw_node *value, mw_str key, bool tool_reads)
{
    if (mw_is(value, MW_STRING))
        return !has_word(key, FOLDER_WORDS) &&
               (has_word(key, FILE_WORDS " " PATH_WORDS)
                    ? is_file_path(value->text, tool_reads || has_word(key, FILE_WORDS))
                    : tool_reads && is_plainly_file(value->text));
    mw_each_child(child, value)
        if (holds_file(child, value->kind == MW_OBJECT ? child->key : key, tool_reads))
            return true;
    return false;
}

bool mw_call_names_file(const char *tool, mw_str arguments)
{
    mw_str name = mw_cstr(tool);
    if (!arguments.ptr || has_word(name, FOLDER_WORDS) ||
        (has_word(name, SEARCH_WORDS " " OTHER_VERBS) && !has_word(name, "read")))
        return false;
    mw_auto(mw_arena) arena = {0};
    const mw_node *root = mw_json_tree(&arena, arguments, ARGUMENT_DEPTH);
    mw_each_child(argument, root)
        if (mw_string_bytes(argument).len > 0 && has_word(argument->key, SEARCH_WORDS))
            return false;
    return holds_file(root, MW_STR(""), has_word(name, FILE_WORDS " " READING_WORDS));
}
