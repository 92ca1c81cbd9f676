/* Adds the parts of a record to the call log, whatever the record's format. */
#include "commands/usage/names.h"
#include "commands/usage/reader.h"
#include "commands/usage/shell.h"
#include "core/base/date.h"
#include "core/secret/secret.h"

enum {
    LONGEST_NAME = 256,
    /* Shorter ids, such as call_1, come again in other conversations. */
    SHORTEST_RANDOM_ID = 16,
};

void mw_note_time(mw_reader *reader, const mw_node *stamp)
{
    int64_t time_ms = mw_parse_time(mw_string_bytes(stamp));
    uint64_t number = 0;
    /* As seconds this is after the year 5000, and as milliseconds it is in 1973. */
    const uint64_t most_seconds = 100000000000;
    if (mw_is(stamp, MW_NUMBER) && mw_parse_u64(stamp->text, &number) &&
        number < most_seconds * 1000)
        time_ms = (int64_t)(number < most_seconds ? number * 1000 : number);
    if (time_ms >= 0)
        reader->time_ms = time_ms;
}

void mw_enter_session(mw_reader *reader, mw_str id)
{
    if (id.len == 0 || mw_str_equal(id, mw_buf_str(&reader->session)))
        return;
    mw_buf_resize(&reader->session, 0);
    mw_buf_add(&reader->session, id);
    reader->conversation = 0;
}

void mw_enter_section(mw_reader *reader)
{
    mw_buf_resize(&reader->session, 0);
    reader->section++;
    reader->conversation = 0;
}

static bool is_in_period(const mw_reader *reader)
{
    int64_t latest = reader->time_ms >= 0 ? reader->time_ms : reader->modified_ms;
    return latest >= reader->usage->since_ms;
}

/* A conversation counts once in the total, and once for each writer. */
static void enter_conversation(mw_reader *reader)
{
    mw_str session = mw_buf_str(&reader->session);
    const mw_writer writers[] = {reader->writer, MCPW_TRANSCRIPT_AUTO};
    for (size_t i = 0; i < MW_COUNT(writers); i++) {
        const char *key = mw_format(&reader->scratch, "%d %u %.*s", (int)writers[i],
                                    session.len > 0 ? 0 : reader->section, MW_STR_ARG(session));
        bool is_new = false;
        reader->conversation = mw_call_log_conversation(&reader->log, mw_cstr(key), &is_new);
        reader->usage->periods[writers[i]].conversations += is_new;
        if (is_new)
            mw_push(&reader->usage->arena, &reader->usage->conversations,
                    (mw_usage_conversation){writers[i], reader->time_ms, reader->folder,
                                            reader->folder_digest});
    }
}

static void widen(mcpw_usage_period *period, int64_t time_ms)
{
    if (time_ms >= 0 && (period->first_ms < 0 || time_ms < period->first_ms))
        period->first_ms = time_ms;
    period->last_ms = MW_MAX(period->last_ms, time_ms);
}

static void enter_writer(mw_reader *reader, mw_writer writer)
{
    if (writer != reader->writer)
        reader->conversation = 0;
    reader->writer = writer;
    if (!is_in_period(reader))
        return;
    if (reader->conversation == 0)
        enter_conversation(reader);
    widen(&reader->usage->periods[writer], reader->time_ms);
    widen(&reader->usage->periods[MCPW_TRANSCRIPT_AUTO], reader->time_ms);
}

bool mw_enter_format(mw_reader *reader, mw_writer writer)
{
    if (!reader->is_understood) {
        reader->is_understood = !reader->client || mw_equal(reader->client, mw_writer_name(writer));
        reader->has_strange_record = true;
    }
    return reader->format == MCPW_TRANSCRIPT_AUTO || reader->format == writer;
}

bool mw_enter_record(mw_reader *reader, mw_writer writer)
{
    if (!mw_enter_format(reader, writer))
        return false;
    enter_writer(reader, writer);
    return true;
}

/* Whether a field holds a usable name. A config may give a server spaces and accents. */
static bool is_label(mw_str text)
{
    for (size_t i = 0; i < text.len; i++)
        if ((uint8_t)text.ptr[i] < ' ')
            return false;
    return text.len <= LONGEST_NAME;
}

/* What a model wrote is shown only if it can be nothing but a name. */
static bool is_name(mw_str text)
{
    return text.len > 0 && text.len <= LONGEST_NAME / 2 &&
           mw_span(text, mw_is_alnum, "_-.").len == text.len && !mw_shape_is_secret(text);
}

const mw_node *mw_input_object(mw_reader *reader, const mw_node *input)
{
    mw_doc doc = {0};
    if (mw_is(input, MW_STRING)) {
        mw_str text = mw_json_text(&reader->scratch, input);
        (void)mw_json_read(&doc, &reader->scratch, text, MW_JSON_SKIM);
        input = doc.root;
    }
    return mw_is(input, MW_OBJECT) ? input : NULL;
}

static mw_str inner_name(mw_reader *reader, mw_str name, const mw_node *input)
{
    const char *key = mw_routing_key(name);
    input = key ? mw_input_object(reader, input) : NULL;
    /* A server's own tool of such a name has other parameters. Clients may add a few parameters. */
    mw_each_child(member, mw_get(input, "arguments") ? NULL : input)
        if (!mw_str_is(member->key, key) && !mw_str_is(member->key, "wait_for_previous") &&
            !mw_str_is(member->key, "full") && !mw_str_is(member->key, "help"))
            return MW_STR("");
    if (mw_equal(key, "action") && mw_is_true(mw_get(input, "help")))
        return MW_STR(MW_HELP_ACTION);
    mw_str inner = mw_json_text(&reader->scratch, mw_get(input, key));
    return is_name(inner) ? inner : MW_STR("");
}

static uint64_t id_of(const mw_reader *reader, mw_str text)
{
    /* These pass on the ids of any provider. */
    bool has_any_ids = reader->writer == MCPW_TRANSCRIPT_SIMPLE ||
                       reader->writer == MCPW_TRANSCRIPT_CLINE ||
                       reader->writer == MCPW_TRANSCRIPT_CURSOR;
    bool is_local = has_any_ids && text.len < SHORTEST_RANDOM_ID;
    return mw_call_id(text, is_local ? reader->section : reader->id_scope);
}

mw_logged_call *mw_noted_call(const mw_reader *reader, const mw_node *id)
{
    mw_str text = mw_string_bytes(id);
    return text.len > 0 ? mw_call_log_find(&reader->log, id_of(reader, text)) : NULL;
}

uint64_t mw_id_or_new(mw_reader *reader, const mw_node *id)
{
    mw_str text = mw_string_bytes(id);
    return text.len > 0 ? id_of(reader, text) : mw_call_id(text, reader->calls_without_id++);
}

static mw_logged_call *enter_call(mw_reader *reader, mw_writer format, uint64_t id,
                                  mw_logged_name spelling)
{
    uint32_t index = mw_call_log_name(&reader->log, spelling);
    bool counts = is_in_period(reader) && !spelling.is_feature;
    reader->usage->has_calls[format] |= counts;
    reader->usage->has_mcp_calls[format] |= counts && !spelling.dotted;
    mw_logged_call *call = mw_call_log_find(&reader->log, id);
    if (call && call->file == reader->file && spelling.server.len > 0)
        call->spelling = index;
    /* A forked conversation repeats the name too. If it differs, two files merely share an id. */
    if (call &&
        (call->file == reader->file || call->spelling == index || call->first_spelling == index))
        return call;
    return mw_call_log_add(&reader->log, (mw_logged_call){
                                             .id = id,
                                             .time_ms = reader->time_ms,
                                             .spelling = index,
                                             .first_spelling = index,
                                             .conversation = reader->conversation,
                                             .file = reader->file,
                                             .in_period = is_in_period(reader),
                                         });
}

mw_logged_call *mw_note_call(mw_reader *reader, const mw_node *id, mw_logged_name spelling,
                             const mw_node *input)
{
    if (spelling.name.len == 0 || !is_label(spelling.name) || !is_label(spelling.server) ||
        (spelling.server.len == 0 && memchr(spelling.name.ptr, ' ', spelling.name.len))) {
        reader->faulty = reader->faulty ? reader->faulty : reader->record;
        return NULL;
    }
    spelling.inner = inner_name(reader, spelling.name, input);
    uint64_t hash = mw_id_or_new(reader, id);
    mw_writer writer = reader->writer;
    if (!spelling.writer) {
        spelling.writer = writer;
        return enter_call(reader, writer, hash, spelling);
    }
    /* The record has one writer's shape, but the name follows another writer's rule. */
    enter_writer(reader, spelling.writer);
    mw_logged_call *call = enter_call(reader, writer, hash, spelling);
    enter_writer(reader, writer);
    return call;
}

mw_logged_call *mw_note_feature(mw_reader *reader, uint64_t id, mw_logged_name spelling)
{
    spelling.writer = reader->writer;
    spelling.is_feature = true;
    return is_in_period(reader) && is_label(spelling.name) && is_label(spelling.server)
               ? enter_call(reader, reader->writer, id, spelling)
               : NULL;
}

void mw_note_listed_tool(mw_reader *reader, mw_str name)
{
    if (!is_in_period(reader) || !is_name(name))
        return;
    mw_call_log_name(&reader->log,
                     (mw_logged_name){.writer = reader->writer, .name = name, .offered = true});
    mcpw_usage *usage = reader->usage;
    mw_usage_span *span = mw_map_get(&usage->offers[reader->writer], name);
    if (!span && (span = mw_new(&usage->arena, mw_usage_span)))
        mw_map_put(&usage->arena, &usage->offers[reader->writer], mw_str_dup(&usage->arena, name),
                   span);
    int64_t start_ms = mw_conversation_start(usage, reader->conversation);
    if (!span || span->latest == reader->conversation || start_ms < 0)
        return;
    span->latest = reader->conversation;
    mw_usage_span_add(span, start_ms);
}

bool mw_note_commands(mw_reader *reader, const mw_node *id, mw_str name, const mw_node *input)
{
    bool is_shell = mw_is_listed(name, "Bash bash sh zsh shell shell_command exec exec_command "
                                       "run_shell_command container.exec Shell run_commands");
    if (!is_shell || !input || !mw_find(input->raw, MW_STR("mcpw")))
        return is_shell;

    mw_arena *arena = &reader->scratch;
    const mw_node *object = mw_input_object(reader, input);
    const mw_node *command = mw_get(object, mw_get(object, "cmd") ? "cmd" : "command");
    mw_words targets = {0};
    mw_words words = {0};
    mw_each_child(word, command)
        mw_push(arena, &words, mw_json_text(arena, word));
    mw_targets_of_words(arena, &targets, &words);
    mw_targets_of_script(arena, &targets, mw_json_text(arena, command));
    mw_each_child(script, mw_get(object, "commands"))
        mw_targets_of_script(arena, &targets, mw_json_text(arena, script));
    /* VS Code keeps a command line as the model wrote it under this key. */
    mw_targets_of_script(arena, &targets, mw_json_text(arena, mw_get(object, "original")));
    if (!object)
        mw_targets_of_javascript(arena, &targets, mw_json_text(arena, input));

    /* The output of the whole script goes to its first call. */
    uint64_t hash = mw_id_or_new(reader, id);
    mw_each(target, &targets) {
        if (!is_name(*target))
            continue;
        enter_call(reader, reader->writer, hash,
                   (mw_logged_name){.writer = reader->writer, .name = *target, .dotted = true});
        hash = mw_call_id(MW_STR("next"), hash);
    }
    return true;
}

bool mw_note_built_in(mw_reader *reader, const mw_node *id, mw_str name, const mw_node *input)
{
    return mw_note_commands(reader, id, name, input) ||
           mw_note_resource_tool(reader, id, name, input);
}
