/* Stores the calls that were read, and finds them by their id. */
#include "commands/usage/call_log.h"

const mw_ai_client *mw_writer_client(mw_writer writer)
{
    mw_each_ai_client(client)
        if (writer != MCPW_TRANSCRIPT_AUTO && client->transcripts.format == writer)
            return client;
    return NULL;
}

const char *mw_writer_name(mw_writer writer)
{
    const mw_ai_client *client = mw_writer_client(writer);
    return client ? client->id : writer == MCPW_TRANSCRIPT_SIMPLE ? "other" : NULL;
}

void mw_call_log_cleanup(mw_call_log *log)
{
    free(log->calls);
    free(log->slots);
    mw_arena_cleanup(&log->arena);
}

/* Numbers the keys of a map in the order in which they come, from 0. */
static uint32_t number_of(mw_arena *arena, mw_map *map, mw_str key, bool *is_new)
{
    uint32_t *number = mw_map_get(map, key);
    *is_new = !number;
    if (!number && (number = mw_new(arena, uint32_t))) {
        *number = (uint32_t)map->count;
        mw_map_put(arena, map, mw_str_dup(arena, key), number);
    }
    return number ? *number : 0;
}

uint32_t mw_call_log_name(mw_call_log *log, mw_logged_name spelling)
{
    mw_arena *arena = &log->arena;
    mw_auto(mw_buf) key = MW_CHILD_OF(arena);
    mw_buf_putc(&key, (char)(spelling.writer << 3 | spelling.is_feature << 2 |
                             spelling.dotted << 1 | spelling.offered));
    mw_str *parts[] = {&spelling.server, &spelling.name, &spelling.inner};
    for (size_t i = 0; i < MW_COUNT(parts); i++) {
        mw_buf_add(&key, *parts[i]);
        mw_buf_putc(&key, '\n');
    }
    bool is_new = false;
    uint32_t index = number_of(arena, &log->spelling_indexes, mw_buf_str(&key), &is_new);
    if (is_new) {
        for (size_t i = 0; i < MW_COUNT(parts); i++)
            *parts[i] = mw_str_dup(arena, *parts[i]);
        mw_push(arena, &log->spellings, spelling);
    }
    return index;
}

uint32_t mw_call_log_conversation(mw_call_log *log, mw_str key, bool *is_new)
{
    return number_of(&log->arena, &log->conversations, key, is_new) + 1;
}

static uint64_t mix(uint64_t bits)
{
    bits *= 0x9e3779b97f4a7c15U;
    return bits ^ bits >> 29;
}

uint64_t mw_call_id(mw_str text, uint64_t scope)
{
    uint64_t hash = mix(scope + 1);
    for (uint64_t word; text.len >= sizeof word; text = mw_str_skip(text, sizeof word)) {
        memcpy(&word, text.ptr, sizeof word);
        hash = mix(mix(hash ^ word));
    }
    for (size_t i = 0; i < text.len; i++)
        hash = mix(hash ^ (uint8_t)text.ptr[i]);
    return hash;
}

static uint32_t *slot_for(const mw_call_log *log, uint64_t id)
{
    for (uint64_t i = id;; i++) {
        uint32_t *slot = &log->slots[i & (2ULL * log->call_capacity - 1)];
        if (*slot == 0 || log->calls[*slot - 1].id == id)
            return slot;
    }
}

mw_logged_call *mw_call_log_find(const mw_call_log *log, uint64_t id)
{
    uint32_t slot = log->call_count > 0 ? *slot_for(log, id) : 0;
    return slot > 0 ? &log->calls[slot - 1] : NULL;
}

static bool grow(mw_call_log *log)
{
    size_t capacity = MW_MAX((size_t)log->call_capacity * 2, 64);
    if (capacity > INT32_MAX / sizeof(mw_logged_call))
        return false;
    mw_logged_call *calls = realloc(log->calls, capacity * sizeof *calls);
    if (!calls)
        return false;
    log->calls = calls;
    uint32_t *slots = calloc(capacity * 2, sizeof *slots);
    if (!slots)
        return false;
    free(log->slots);
    log->slots = slots;
    log->call_capacity = (uint32_t)capacity;
    for (uint32_t i = 0; i < log->call_count; i++)
        *slot_for(log, calls[i].id) = i + 1;
    return true;
}

mw_logged_call *mw_call_log_add(mw_call_log *log, mw_logged_call call)
{
    log->arena.failed |= log->call_count == log->call_capacity && !grow(log);
    if (log->arena.failed)
        return NULL;
    log->calls[log->call_count++] = call;
    *slot_for(log, call.id) = log->call_count;
    return &log->calls[log->call_count - 1];
}
