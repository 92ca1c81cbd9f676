/* Makes findings, and turns slices of a file into lines, columns and excerpts. */
#include "core/findings/findings.h"

#include "core/base/unicode.h"
#include "core/secret/conceal.h"

#define RULE(name, id, ...) const char name[] = id;
#include "core/findings/check_rows.h"

enum {
    /* An excerpt of a long line keeps this many bytes before and after the span's start. */
    EXCERPT_BEFORE = 80,
    EXCERPT_AFTER = 120,
    /* Masking looks this far around an excerpt, since a nearby name can mark a value as secret. */
    NAME_REACH = 256,
};

typedef struct finding_record {
    mcpw_finding finding;
    mw_edit repair;
} finding_record;

const mcpw_finding *const *mw_findings_array(const mw_findings *findings)
{
    static const mcpw_finding *const none[] = {NULL};
    return findings->items ? findings->items : none;
}

mw_source *mw_source_copy(mw_arena *arena, mw_map *copies, const mw_source *source)
{
    mw_str address = {(const char *)&source, sizeof(void *)};
    mw_source *copy = mw_map_get(copies, address);
    if (source && !copy && (copy = mw_new(arena, mw_source))) {
        *copy = *source;
        mw_map_put(arena, copies, mw_str_dup(arena, address), copy);
    }
    return copy;
}

static void index_lines(mw_arena *arena, mw_source *source)
{
    mw_str rest = mw_skip_bom(source->text);
    for (mw_str line; mw_split(&rest, '\n', &line);)
        mw_push(arena, &source->lines, line.ptr);
}

/* Returns the index of the last line that starts at or before `at`. */
static size_t line_of(const mw_source *source, const char *at)
{
    size_t low = 0;
    for (size_t high = source->lines.count; high - low > 1;) {
        size_t middle = low + (high - low) / 2;
        if (source->lines.items[middle] <= at)
            low = middle;
        else
            high = middle;
    }
    return low;
}

static uint32_t column_of(mw_source *source, const char *line, const char *line_end, const char *at)
{
    const char *last = source->last_located;
    bool nearer = last && last >= line && last <= line_end && last - at < at - line;
    if (!nearer)
        source->last_column = 1 + (uint32_t)mw_utf8_length(mw_str_between(line, at));
    else if (last <= at)
        source->last_column += (uint32_t)mw_utf8_length(mw_str_between(last, at));
    else
        source->last_column -= (uint32_t)mw_utf8_length(mw_str_between(at, last));
    source->last_located = at;
    return source->last_column;
}

/* Returns a masked copy of `part`, with ? for each byte that is not text. */
static const char *masked(mw_arena *arena, mw_source *source, mw_str part)
{
    if (!source->concealed.ptr)
        source->concealed = mw_conceal(arena, source->text);
    char *copy = mw_new_array(arena, char, part.len + 1);
    if (!copy || arena->failed)
        return "";
    size_t offset = (size_t)(part.ptr - source->text.ptr);
    size_t before = MW_MIN(offset, NAME_REACH);
    size_t after = MW_MIN(source->text.len - offset - part.len, NAME_REACH);
    mw_auto(mw_arena) scratch = MW_CHILD_OF(arena);
    mw_str around = {source->concealed.ptr + offset - before, before + part.len + after};
    around = mw_redact_in_place(&scratch, &source->secrets, around);
    if (scratch.failed)
        return "";
    memcpy(copy, around.ptr + before, part.len);
    for (char *bad = copy; (bad = memchr(bad, '\0', (size_t)(copy + part.len - bad)));)
        *bad = '?';
    for (const char *bad = copy; (bad = mw_utf8_find_invalid(mw_cstr(bad)));)
        copy[bad - copy] = '?';
    return copy;
}

static void add_excerpt(mw_arena *arena, mcpw_location *location, mw_place place, mw_str line)
{
    size_t offset = MW_MIN((size_t)(place.span.ptr - line.ptr), line.len);
    size_t skipped =
        offset > EXCERPT_BEFORE ? mw_utf8_prefix(line, offset - EXCERPT_BEFORE).len : 0;
    mw_str shown = mw_str_skip(mw_utf8_prefix(line, offset + EXCERPT_AFTER), skipped);
    const char *opening = skipped > 0 ? "..." : "";
    const char *closing = skipped + shown.len < line.len ? "..." : "";
    location->excerpt =
        mw_format(arena, "%s%s%s", opening, masked(arena, place.source, shown), closing);
    location->excerpt_offset = (uint32_t)(strlen(opening) + offset - skipped);
    location->excerpt_length = (uint32_t)MW_MIN(place.span.len, skipped + shown.len - offset);
}

static const mcpw_location *locate(mw_arena *arena, mw_place place, bool with_excerpt)
{
    mw_source *source = place.source;
    mcpw_location *location = source ? mw_new(arena, mcpw_location) : NULL;
    if (!location)
        return NULL;
    location->file = mw_strdup(arena, source->path);
    if (place.span.ptr && source->lines.count == 0)
        index_lines(arena, source);
    if (!place.span.ptr || source->lines.count == 0 || arena->failed)
        return location;

    size_t index = line_of(source, place.span.ptr);
    const char *end = index + 1 < source->lines.count ? source->lines.items[index + 1] - 1
                                                      : source->text.ptr + source->text.len;
    mw_str line = mw_str_between(source->lines.items[index], end);
    line.len -= mw_ends_with(line, "\r");
    if (place.span.ptr < line.ptr) /* The span is in the byte order mark. */
        place.span = (mw_str){line.ptr, 0};
    location->line = (uint32_t)index + 1;
    location->column = column_of(source, line.ptr, end, place.span.ptr);
    if (with_excerpt)
        add_excerpt(arena, location, place, line);
    return location;
}

const mcpw_location *mw_locate(mw_arena *arena, mw_place place)
{
    return locate(arena, place, true);
}

const mcpw_location *mw_locate_briefly(mw_arena *arena, mw_place place)
{
    return locate(arena, place, false);
}

static const char *masked_text(mw_arena *arena, const mw_issue *issue, const char *text)
{
    const mw_source *source = issue->place.source;
    return text ? mw_redact(arena, source ? &source->secrets : NULL, mw_cstr(text)) : NULL;
}

const mcpw_finding *mw_report(mw_arena *arena, mw_findings *findings, const mw_issue *issue,
                              const char *format, ...)
{
    finding_record *record = mw_new(arena, finding_record);
    if (!record)
        return NULL;
    record->repair = (mw_edit){issue->repair.span, mw_strdup(arena, issue->repair.text)};
    mcpw_finding *finding = &record->finding;
    va_list args;
    va_start(args, format);
    const char *message = mw_vformat(arena, format, args);
    va_end(args);
    *finding = (mcpw_finding){
        .rule = issue->rule,
        .severity = issue->severity,
        .message = masked_text(arena, issue, message),
        .hint = masked_text(arena, issue, issue->hint),
        .client = issue->client,
        .server = mw_strdup(arena, issue->server),
        .location = mw_locate(arena, issue->place),
        .related = mw_locate(arena, issue->related),
        .related_message = masked_text(arena, issue, issue->related_message),
        .tool = mw_strdup(arena, issue->tool),
        .tokens = issue->tokens,
        .fixable = issue->repair.text && !(issue->place.source && issue->place.source->is_kept),
    };
    if (findings)
        mw_push(arena, findings, finding);
    return finding;
}

mw_edit mw_finding_repair(const mcpw_finding *finding)
{
    return ((const finding_record *)finding)->repair;
}

static const mcpw_location *location_dup(mw_arena *arena, const mcpw_location *location)
{
    mcpw_location *copy = location ? mw_new(arena, mcpw_location) : NULL;
    if (copy) {
        *copy = *location;
        copy->file = mw_strdup(arena, location->file);
        copy->excerpt = mw_strdup(arena, location->excerpt);
    }
    return copy;
}

mcpw_finding *mw_finding_dup(mw_arena *arena, const mcpw_finding *finding)
{
    mcpw_finding *copy = (mcpw_finding *)mw_new(arena, finding_record);
    if (copy) {
        *copy = *finding;
        copy->message = mw_strdup(arena, finding->message);
        copy->hint = mw_strdup(arena, finding->hint);
        copy->server = mw_strdup(arena, finding->server);
        copy->tool = mw_strdup(arena, finding->tool);
        copy->location = location_dup(arena, finding->location);
        copy->related = location_dup(arena, finding->related);
        copy->related_message = mw_strdup(arena, finding->related_message);
    }
    return copy;
}
