/* Makes the edits that wrap and unwrap an entry, in JSON and TOML alike. */
#include "commands/slim/splice.h"

#include "clients/launch/wrapped.h"
#include "core/os/path.h"

static const char *end_of(mw_str text)
{
    return text.ptr + text.len;
}

static bool holds(mw_str text, const char *at)
{
    return text.ptr && text.ptr <= at && at < end_of(text);
}

static bool has_child(const mw_node *object, const mw_node *wanted)
{
    return mw_get_str(object, wanted->key) == wanted;
}

bool mw_splice_is_possible(const mw_entry *entry)
{
    const mw_node *command = entry->roles[MW_ROLE_COMMAND].node;
    const mw_node *args = entry->roles[MW_ROLE_ARGS].node;
    if (!command || !args)
        return command != NULL;
    mw_each_child(nested, entry->node)
        if (has_child(nested, command))
            return has_child(nested, args);
    return has_child(entry->node, command) && has_child(entry->node, args);
}

/* Some clients take `"args": null` for none. It is replaced, since a second key would clash. */
static const mw_node *args_of(const mw_entry *entry)
{
    const mw_node *command = entry->roles[MW_ROLE_COMMAND].node;
    const mw_node *parent = entry->node;
    mw_each_child(nested, entry->node)
        if (has_child(nested, command))
            parent = nested;
    return command->kind == MW_ARRAY ? NULL : mw_get(parent, "args");
}

mw_str mw_splice_span(const mw_entry *entry)
{
    mw_str command = entry->roles[MW_ROLE_COMMAND].node->raw;
    mw_str args = args_of(entry) ? args_of(entry)->raw : command;
    return mw_str_between(MW_MIN(command.ptr, args.ptr), MW_MAX(end_of(command), end_of(args)));
}

static const char *back_over_blanks(mw_str text, const char *at)
{
    while (at > text.ptr && mw_is_one_of(at[-1], " \t"))
        at--;
    return at;
}

/* Returns the line end and indentation before `at` if it starts a line, otherwise a space. */
static mw_str gap_before(mw_str text, const char *at)
{
    const char *start = back_over_blanks(text, at);
    mw_str before = mw_str_between(text.ptr, start);
    if (!mw_ends_with(before, "\n"))
        return MW_STR(" ");
    return mw_str_between(start - (mw_ends_with(before, "\r\n") ? 2 : 1), at);
}

/* Returns the start of a TOML key, given its last part. */
static const char *start_of_dotted_key(mw_str text, const char *part)
{
    for (;;) {
        const char *at = back_over_blanks(text, part);
        if (at == text.ptr || at[-1] != '.')
            return part;
        at = back_over_blanks(text, at - 1) - 1;
        char quote = *at;
        if (mw_is_one_of(quote, "\"'"))
            do
                at--;
            while (at > text.ptr && (*at != quote || (quote == '"' && at[-1] == '\\')));
        else
            while (at > text.ptr && (mw_is_alnum(at[-1]) || mw_is_one_of(at[-1], "_-")))
                at--;
        part = at;
    }
}

static bool is_in_braces(const mw_node *table, const char *at)
{
    mw_each_child(child, table)
        if (child->kind == MW_OBJECT &&
            (mw_starts_with(child->raw, "{") ? holds(child->raw, at) : is_in_braces(child, at)))
            return true;
    return false;
}

void mw_write_next_key(mw_buf *out, const mw_config_file *file, const mw_node *sibling,
                       const char *name)
{
    mw_str text = file->source.text;
    const char *last = sibling->raw_key.ptr;
    const char *key = file->toml ? start_of_dotted_key(text, last) : last;
    mw_str gap = gap_before(text, key);
    if (!file->toml || is_in_braces(file->doc.root, last))
        mw_buf_putc(out, ',');
    else if (mw_str_is(gap, " "))
        gap = mw_find(text, MW_STR("\r\n")) ? MW_STR("\r\n") : MW_STR("\n");
    mw_buf_add(out, gap);
    mw_buf_add(out, mw_str_between(key, last));
    mw_buf_printf(out, file->toml ? "%s = " : "\"%s\": ", name);
}

/* Writes the command as items of an array, split into words if the client would split it. */
static void write_command(mw_buf *out, mw_arena *arena, const mw_entry *entry)
{
    mw_each(word, &entry->argv) {
        if (word->node != entry->argv.items[0].node)
            break;
        mw_buf_puts(out, word == entry->argv.items ? "" : ", ");
        mw_buf_add(out, word->written.len == word->node->text.len
                            ? word->node->raw
                            : mw_cstr(mw_quoted(arena, word->written)));
    }
}

static void add_edit(mw_arena *arena, mw_edits *edits, mw_str span, const char *text)
{
    mw_push(arena, edits, (mw_edit){span, text});
}

void mw_splice_in(mw_arena *arena, mw_edits *edits, const mw_entry *entry, const char *const *words)
{
    const mw_node *command = entry->roles[MW_ROLE_COMMAND].node;
    bool is_array = command->kind == MW_ARRAY;
    const mw_node *list = is_array ? command : args_of(entry);
    const mw_node *first = mw_first(list);
    mw_str gap = first ? gap_before(entry->file->source.text, first->raw.ptr) : MW_STR(" ");
    mw_auto(mw_buf) items = {0};
    for (const char *const *word = words + !is_array; *word; word++) {
        mw_buf_printf(&items, "%s,", mw_quoted(arena, mw_cstr(*word)));
        mw_buf_add(&items, word[1] ? MW_STR(" ") : gap);
    }
    if (!is_array)
        write_command(&items, arena, entry);
    if (!is_array && first)
        mw_buf_printf(&items, ",%.*s", MW_STR_ARG(gap));
    const char *added = mw_buf_keep(arena, &items).ptr;

    mw_auto(mw_buf) program = {0};
    mw_buf_puts(&program, mw_quoted(arena, mw_cstr(words[0])));
    if (mw_is(list, MW_ARRAY)) {
        add_edit(arena, edits, (mw_str){first ? first->raw.ptr : list->raw.ptr + 1, 0}, added);
    } else if (list) {
        add_edit(arena, edits, list->raw, mw_format(arena, "[%s]", added));
    } else {
        mw_write_next_key(&program, entry->file, command, "args");
        mw_buf_printf(&program, "[%s]", added);
    }
    if (!is_array)
        add_edit(arena, edits, command->raw, mw_buf_keep(arena, &program).ptr);
}

/* The value may be the end of its word, as in --name=a. */
static void set_value(mw_arena *arena, mw_edits *edits, mw_setting word, const char *value)
{
    mw_str option = {word.node->text.ptr, word.node->text.len - word.written.len};
    if (!mw_str_is(word.written, value) && (option.len > 0 || *value != '-'))
        add_edit(arena, edits, word.node->raw,
                 mw_quoted(arena, mw_cstr(mw_format(arena, "%.*s%s", MW_STR_ARG(option), value))));
}

void mw_splice_repoint(mw_arena *arena, mw_edits *edits, const mw_entry *entry, const char *program,
                       const char *name, const char *policy)
{
    mw_wrapping wrapping = mw_entry_wrapping(entry);
    set_value(arena, edits, wrapping.program, mw_path_native(arena, program));
    if (name)
        set_value(arena, edits, wrapping.name, name);
    set_value(arena, edits, wrapping.policy, mw_path_native(arena, policy));
}

static const char *past_space(const char *at)
{
    while (mw_is_space(*at))
        at++;
    return at;
}

/* The array has been parsed, so every comment in it has an end. */
static const char *past_comments(const char *at)
{
    for (at = past_space(at); mw_is_one_of(*at, "#/"); at = past_space(at))
        at = *at == '/' && at[1] == '*' ? strstr(at + 2, "*/") + 2 : at + strcspn(at, "\r\n");
    return at;
}

/* Comments between the items stay. */
static void remove_item(mw_arena *arena, mw_edits *edits, const mw_node *item)
{
    const char *end = end_of(item->raw);
    const char *comma = past_comments(end);
    bool adjoins = *comma == ',' && comma == past_space(end);
    add_edit(arena, edits, mw_str_between(item->raw.ptr, adjoins ? past_space(comma + 1) : end),
             "");
    if (*comma == ',' && !adjoins)
        add_edit(arena, edits, (mw_str){comma, 1}, "");
}

void mw_splice_out(mw_arena *arena, mw_edits *edits, const mw_entry *entry, size_t count)
{
    const mw_node *command = entry->roles[MW_ROLE_COMMAND].node;
    const mw_setting *words = entry->argv.items;
    bool is_array = command->kind == MW_ARRAY;
    if (!is_array)
        add_edit(arena, edits, command->raw, mw_str_dup(arena, words[count].node->raw).ptr);
    for (size_t i = 0; i < count + !is_array; i++)
        if (words[i].node != command)
            remove_item(arena, edits, words[i].node);
}

/* Remove a member of a TOML table that has a header, with the line end before it. */
static void remove_line(mw_arena *arena, mw_edits *edits, mw_str text, const char *start,
                        const char *end)
{
    mw_str gap = gap_before(text, start);
    add_edit(arena, edits, mw_str_between(mw_str_is(gap, " ") ? start : gap.ptr, end), "");
}

void mw_member_remove(mw_arena *arena, mw_edits *edits, mw_str text, const mw_node *table,
                      const mw_node *member, const mw_node *kept)
{
    const char *start = member->raw_key.ptr;
    const char *end = end_of(member->raw);
    if (member->kind == MW_OBJECT && !mw_starts_with(member->raw, "{")) {
        if (mw_starts_with(member->raw, "["))
            remove_line(arena, edits, text, member->raw.ptr, end);
        mw_each_child(child, member)
            mw_member_remove(arena, edits, text, member, child, kept);
        return;
    }
    if (!mw_starts_with(table->raw, "{")) {
        remove_line(arena, edits, text, start_of_dotted_key(text, start), end);
        return;
    }
    const mw_node *previous = NULL;
    mw_each_child(other, table)
        if (other->raw.ptr < start && (!previous || other->raw.ptr > previous->raw.ptr))
            previous = other;
    if (!previous || start < kept->raw.ptr) {
        remove_item(arena, edits, &(mw_node){.raw = mw_str_between(start, end)});
        return;
    }
    const char *comma = past_comments(end_of(previous->raw));
    bool adjoins = past_space(comma + 1) == start;
    add_edit(arena, edits, mw_str_between(adjoins ? comma : start, end), "");
    if (!adjoins)
        add_edit(arena, edits, (mw_str){comma, 1}, "");
}

void mw_edits_join(mw_arena *arena, mw_edits *edits, const mw_edits *more)
{
    size_t first = edits->count;
    mw_each(edit, more) {
        mw_edit *host = NULL;
        for (size_t i = first; i < edits->count; i++)
            if (end_of(edits->items[i].span) == edit->span.ptr &&
                (edit->span.len == 0 || edits->items[i].span.len == 0))
                host = &edits->items[i];
        if (host)
            *host = (mw_edit){mw_str_between(host->span.ptr, end_of(edit->span)),
                              mw_format(arena, "%s%s", host->text, edit->text)};
        else
            mw_push(arena, edits, *edit);
    }
}
