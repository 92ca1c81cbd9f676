/* Trims a result or an error to a budget: stores it whole, and decides what takes its place. */
#include "text/result/trim.h"

#include "core/base/error.h"
#include "core/base/unicode.h"
#include "core/doc/json.h"
#include "core/doc/stringify.h"
#include "core/doc/writer.h"
#include "core/os/prune.h"
#include "text/result/keep.h"
#include "text/result/marks.h"
#include "text/result/page.h"
#include "text/result/parts.h"
#include "text/result/shapes/shape.h"
#include "text/result/shrink.h"
#include "text/result/store.h"

enum {
    STUB_TOKENS = 160, /* of a structuredContent that only says where the rest is */
    MOST_NAMED_PATH_BYTES = 100,
    MOST_NAMED_MEMBERS = 4,
    ONE_SHORT_TEXT_SHARE = 8,  /* A text within an eighth of the budget stays as it is. */
    ALL_SHORT_TEXTS_SHARE = 4, /* Together, such texts may take a quarter. */
};

#define STRUCTURED_LABEL "structuredContent"

typedef struct trimmer {
    const mw_trimming *how;
    mw_meter meter;
    int64_t budget;
    bool has_keep;
    mw_parts parts;
    const mw_node *structured; /* NULL if there is none, or if it is too large to read */
    /* A model is shown the text or structuredContent, so each is held to the budget alone. */
    bool structured_fits;

    /* The subject is what the ref holds: the replaced texts, or else structuredContent. */
    mw_subject subject;
    size_t replaced;
    int64_t room;     /* the budget, less the texts that stay */
    mw_subject shown; /* the subject, less what a keep rule leaves out */
    mw_shrinking shrinking;
    mw_kept kept; /* of the text, or else of structuredContent */
    bool was_kept;

    mw_strings refs;
    size_t stored_bytes;
    mcpw_error **store_error;
    mw_replacement replacement;
} trimmer;

/* The tokens of the texts that are not replaced, counted up to `limit`. */
static int64_t text_tokens(const trimmer *t, int64_t limit)
{
    int64_t tokens = 0;
    mw_each(part, &t->parts.texts)
        if (!part->is_replaced && tokens <= limit)
            tokens += mw_tokens(&t->meter, part->text->text, limit - tokens);
    return tokens;
}

static bool structured_fits(const trimmer *t)
{
    if (t->budget == MW_NO_BUDGET || !t->parts.structured)
        return true;
    if (!t->structured || t->structured->raw.len / 8 > mw_most_bytes(t->budget))
        return false;
    /* Measure it as a client will write it for its model. */
    mw_auto(mw_buf) written = MW_CHILD_OF(t->meter.arena);
    mw_stringify(&written, t->structured);
    return mw_fits(&t->meter, mw_buf_str(&written), t->budget);
}

static bool keep_applies_to(const trimmer *t, mw_str text)
{
    mw_auto(mw_arena) scratch = MW_CHILD_OF(t->meter.arena);
    return t->has_keep && mw_payload_read(&scratch, text).root;
}

/* A few short texts, such as a caption or a cursor, stay as they are. */
static void choose_replaced(trimmer *t)
{
    bool blames_structured = t->parts.structured && text_tokens(t, t->budget / 2) <= t->budget / 2;
    int64_t most = blames_structured ? t->budget / 2 : t->budget / ONE_SHORT_TEXT_SHARE;
    mw_each(part, &t->parts.texts) {
        mw_str text = part->text->text;
        part->is_replaced = !mw_fits(&t->meter, text, most) || keep_applies_to(t, text);
    }
    int64_t together = t->budget / ALL_SHORT_TEXTS_SHARE;
    bool all = !blames_structured && text_tokens(t, together) > together;
    mw_each(part, &t->parts.texts) {
        part->is_replaced |= all;
        t->replaced += part->is_replaced;
    }
    /* A client joins the blocks, ours too, with line ends. */
    size_t blocks = t->parts.texts.count - t->replaced + 2;
    t->room = t->budget - text_tokens(t, t->budget) - (int64_t)blocks;
}

/* The large texts of the result that the tool gave before. */
static mw_str previous_text(const trimmer *t)
{
    mw_parts parts;
    if (t->how->previous.len == 0 || !mw_parts_read(&parts, t->meter.arena, t->how->previous))
        return MW_STR("");
    mw_each(part, &parts.texts)
        part->is_replaced = !mw_fits(&t->meter, part->text->text, t->budget / ONE_SHORT_TEXT_SHARE);
    mw_str text = mw_parts_join(t->meter.arena, &parts);
    return text.ptr ? text : MW_STR("");
}

static void choose_subject(trimmer *t, mw_str text)
{
    t->subject = mw_subject_of(&t->meter, text);
    t->subject.previous = previous_text(t);
    t->subject.query.reader = t->how->reader;
    t->subject.fills_room = t->how->view_budget == 0;
    mw_list(mw_str) blocks = {0};
    mw_each(part, &t->parts.texts)
        if (part->is_replaced && !t->meter.arena->failed)
            mw_push(t->meter.arena, &blocks,
                    (mw_str){text.ptr + part->start, part->text->text.len});
    mw_subject_split(&t->subject, blocks.items, blocks.count);
    t->shown = t->subject;
}

/* What is over the budget gets a view, which may be smaller, unless a keep rule chose its fields.
 */
static void narrow_to_view(trimmer *t)
{
    if (t->how->view_budget > 0 && !t->has_keep)
        t->budget = MW_MIN(t->budget, t->how->view_budget);
}

static void apply_keep(trimmer *t)
{
    mw_arena *arena = t->meter.arena;
    mw_kept of_text = {0};
    mw_kept of_structured = {0};
    if (t->has_keep && t->subject.payload.root)
        of_text = mw_keep(arena, t->subject.payload.root, t->how->keep);
    if (t->has_keep && t->structured)
        of_structured = mw_keep(arena, t->structured, t->how->keep);
    t->was_kept = of_text.root || of_structured.root;
    t->kept = of_text.root || !of_structured.root ? of_text : of_structured;
    if (of_text.root) {
        t->shown.shape = &mw_json_shape;
        t->shown.payload.root = of_text.root;
        t->shown.is_all_wanted = true;
    }
    t->shrinking = (mw_shrinking){
        .meter = &t->meter,
        .schema = mw_schema_index(arena, mw_json_tree(arena, t->how->output_schema, 0)),
        .value = t->structured,
        .kept = of_structured.root ? of_structured.root : t->structured,
    };
}

/* Whether structuredContent is only the text again, as in {"content": TEXT}. */
static bool structured_wraps_text(const trimmer *t)
{
    return t->replaced > 0 && t->structured && t->structured->count == 1 &&
           mw_is(t->structured->first, MW_STRING) &&
           mw_str_equal(t->structured->first->text, t->subject.text);
}

static bool structured_repeats_text(const trimmer *t)
{
    if (t->replaced == 0 || structured_wraps_text(t))
        return true;
    if (!t->structured || !t->subject.payload.root)
        return false;
    mw_auto(mw_buf) one = {0};
    mw_auto(mw_buf) other = {0};
    mw_write_compact(&one, t->structured, SIZE_MAX);
    mw_write_compact(&other, t->subject.payload.root, one.len);
    return !one.failed && !other.failed && mw_str_equal(mw_buf_str(&one), mw_buf_str(&other));
}

/* Store `text`, and add the line that names it to the tail. */
static bool store(trimmer *t, const char *label, mw_str text)
{
    mw_arena *arena = t->meter.arena;
    const char *path = NULL;
    if (mw_store_put(&path, arena, t->how->ctx, text, t->store_error) != MCPW_OK)
        return false;
    mw_push(arena, &t->refs, path);
    t->replacement.tail =
        mw_format(arena, "%s\n%s: %s", mw_cstr(t->replacement.tail).ptr, label, path);
    t->stored_bytes += text.len;
    return !arena->failed;
}

static bool store_all(trimmer *t)
{
    if (t->parts.structured && !structured_repeats_text(t) &&
        !store(t, STRUCTURED_LABEL, t->parts.structured->raw))
        return false;
    if (t->replaced > 1 && !store(t, "blocks", t->parts.content->raw))
        return false;
    if (!store(t, "ref", t->subject.text))
        return false;
    mw_cache_prune(t->how->ctx, MW_CACHE_REFS, t->stored_bytes);
    return true;
}

/* A sentence that names the first `most` of `names`, if there are any. */
static void write_names(mw_buf *line, const char *opening, const mw_strings *names, size_t most)
{
    most = MW_MIN(most, names->count);
    for (size_t i = 0; i < most; i++) {
        mw_buf_puts(line, i > 0 ? ", " : opening);
        mw_buf_add_printable(
            line, mw_utf8_prefix(mw_cstr(names->items[i]), MOST_NAMED_PATH_BYTES / most));
    }
    if (names->count > most)
        mw_buf_printf(line, " and %zu more", names->count - most);
    mw_buf_puts(line, most > 0 ? ". " : "");
}

static const char *top_line(const trimmer *t)
{
    mw_auto(mw_buf) line = {0};
    mw_buf_printf(&line, MW_PARTIAL_OPENING ": %s. ",
                  t->was_kept ? "kept fields only" : mw_subject_words(&t->subject));
    if (t->was_kept) {
        write_names(&line, "Nothing matches the keep path ", &t->kept.unmatched, 1);
        write_names(&line, "Also left out: ", &t->kept.dropped, MOST_NAMED_MEMBERS);
    } else if (t->has_keep) {
        mw_buf_puts(&line, "No keep path matches. ");
    }
    unsigned asks = t->subject.shape->asks;
    const char *others =
        mw_format(t->meter.arena, "%s%s", asks & MW_ASK_SQL ? "sql (table t), " : "",
                  asks & MW_ASK_PATH ? "path, " : "");
    mw_buf_printf(&line, MW_PARTIAL_CLOSING "\n", t->how->reader, others);
    return mw_buf_keep(t->meter.arena, &line).ptr;
}

/* Make the body, so that all our text is within `budget`. Returns the tokens of that text. */
static int64_t make_text(trimmer *t, int64_t budget)
{
    mw_replacement *r = &t->replacement;
    mw_excerpt excerpt =
        mw_excerpt_within(&t->meter, budget, r->head, r->tail, mw_subject_show, &t->shown);
    mw_auto(mw_buf) text = {0};
    mw_buf_puts(&text, r->head);
    mw_excerpt_write(&text, t->meter.arena, &excerpt);
    size_t body_end = text.len;
    mw_buf_puts(&text, r->tail);
    mw_str all = mw_buf_keep(t->meter.arena, &text);
    if (t->meter.arena->failed)
        return 0;
    r->body = mw_str_skip((mw_str){all.ptr, body_end}, strlen(r->head));
    t->shrinking.stand_in = all;
    return t->budget == MW_NO_BUDGET ? 0 : mw_tokens(&t->meter, all, t->budget);
}

static bool structured_is_whole(const trimmer *t)
{
    return t->parts.structured && t->replacement.structured.ptr == t->parts.structured->raw.ptr;
}

/* Where both parts are cut, each gets an equal share. */
static void share_with_structured(trimmer *t)
{
    mw_str *structured = &t->replacement.structured;
    t->shrinking.original = t->replaced > 0 ? t->subject.text : MW_STR("");
    int64_t used = make_text(t, t->room / 2);
    /* The same text takes more tokens once it is escaped. */
    for (int64_t tenths = 9; structured_wraps_text(t) && tenths >= 6; tenths--)
        if (mw_shrink_nothing(&t->shrinking, t->room - used).len == 0)
            used = make_text(t, t->room * tenths / 20);
    *structured = mw_shrink(&t->shrinking, t->room - used);
    int64_t left = t->room - mw_tokens(&t->meter, *structured, t->room);
    if (structured_is_whole(t) || left <= 0)
        make_text(t, t->room);
    else if (left < used || !structured_wraps_text(t))
        make_text(t, left);
}

/* For a client that shows only structuredContent. Returns false if the schema has no room for it.
 */
static bool put_view_in_structured(trimmer *t)
{
    /* The view takes more tokens once it is escaped, and required members take some too. */
    static const int percents[] = {85, 70, 55};
    t->shrinking.original = t->replaced > 0 ? t->subject.text : MW_STR("");
    for (size_t i = 0; i < MW_COUNT(percents) && t->replacement.structured.len == 0; i++) {
        make_text(t, t->room * percents[i] / 100);
        if (t->meter.arena->failed)
            return true;
        t->replacement.structured = mw_shrink_to_view(&t->shrinking, t->room);
    }
    return t->replacement.structured.len > 0;
}

/* All of structuredContent that is to be kept, if that fits; else an empty string. */
static mw_str kept_structured(const trimmer *t)
{
    bool loses_fields = t->was_kept && (t->shrinking.kept != t->structured);
    if (!t->structured || (t->was_kept && structured_wraps_text(t)))
        return MW_STR("");
    if (loses_fields)
        return mw_shrink_nothing(&t->shrinking, t->budget);
    return t->structured_fits ? t->structured->raw : MW_STR("");
}

static void make_replacement(trimmer *t)
{
    mw_replacement *r = &t->replacement;
    r->head = top_line(t);
    /* The notice names the first ref, which holds structuredContent if that differs from the text.
     */
    bool names_json =
        t->subject.payload.root || mw_starts_with(mw_cstr(r->tail), "\n" STRUCTURED_LABEL);
    t->shrinking.notice =
        mw_format(t->meter.arena,
                  MW_PARTIAL_OPENING ", whatever other fields say. " MW_PARTIAL_CLOSING "\nref: %s",
                  t->how->reader, names_json ? "path, " : "", t->refs.items[0]);
    r->structured = kept_structured(t);
    /* Without a schema it may be left out, and then every client shows the text. */
    bool is_missing =
        r->structured.len == 0 && t->parts.structured && t->how->output_schema.len > 0;
    bool can_shrink = is_missing && t->structured && t->shrinking.schema.all.count > 0;
    mw_shown_part shows = t->how->shows;
    if (can_shrink && (shows == MW_SHOWS_STRUCTURED || shows == MW_SHOWS_EITHER)) {
        if (shows == MW_SHOWS_EITHER || !put_view_in_structured(t))
            share_with_structured(t);
        return;
    }
    if (can_shrink)
        r->structured = mw_shrink(&t->shrinking, MW_MIN(t->room, (int64_t)STUB_TOKENS));
    else if (is_missing)
        r->structured = t->parts.structured->raw;
    /* The text makes way for a small structuredContent, in case a client shows both. */
    int64_t taken = t->budget < MW_NO_BUDGET ? mw_tokens(&t->meter, r->structured, t->room) : 0;
    make_text(t, taken <= t->room / 2 ? t->room - taken : t->room);
}

/* Write the trimmed result. Returns false if it is to pass whole. */
static bool trim_result(mw_buf *out, trimmer *t, mw_str result)
{
    mw_arena *arena = t->meter.arena;
    if (!mw_parts_read(&t->parts, arena, result))
        return false;
    if (t->parts.structured)
        t->structured = mw_bounded_tree(arena, t->parts.structured->raw);
    t->has_keep &= !t->parts.is_error;
    bool text_fits = t->budget == MW_NO_BUDGET || text_tokens(t, t->budget) <= t->budget;
    t->structured_fits = structured_fits(t);
    bool is_within = text_fits && t->structured_fits;
    if (is_within && !t->has_keep)
        return false;

    if (!is_within) {
        narrow_to_view(t);
        t->structured_fits = structured_fits(t);
    }
    choose_replaced(t);
    if (t->replaced == 0 && !t->parts.structured)
        return false;
    mw_str subject = t->replaced > 0 ? mw_parts_join(arena, &t->parts) : t->parts.structured->raw;
    choose_subject(t, subject);
    apply_keep(t);
    if ((is_within && !t->subject.payload.root && !t->was_kept) || arena->failed || !store_all(t))
        return false;
    make_replacement(t);
    bool text_may_stay = t->replaced == 0 || (text_fits && !t->has_keep);
    if (arena->failed || (text_may_stay && structured_is_whole(t)))
        return false;
    mw_parts_write(out, &t->parts, &t->replacement);
    return true;
}

/* The message of an error, followed by `data` unless that is NULL. */
static mw_str error_text(mw_arena *arena, const mw_node *message, const mw_node *data)
{
    mw_auto(mw_buf) text = {0};
    mw_buf_add(&text, message->text);
    if (data) {
        mw_buf_putc(&text, '\n');
        mw_buf_add(&text, data->kind == MW_STRING ? data->text : data->raw);
    }
    return mw_buf_keep(arena, &text);
}

/* Many clients hand an error to their model, so it is trimmed like the text of a failed call. */
static bool trim_failure(mw_buf *out, trimmer *t, mw_str failure)
{
    mw_arena *arena = t->meter.arena;
    const mw_node *root = mw_json_tree(arena, failure, 1);
    const mw_node *message = mw_get(root, "message");
    const mw_node *data = mw_get(root, "data");
    if (!mw_is(message, MW_STRING) ||
        mw_fits(&t->meter, error_text(arena, message, data), t->budget))
        return false;

    narrow_to_view(t);
    /* A client may act on small data. */
    int64_t data_tokens = data ? mw_tokens(&t->meter, data->raw, t->budget) : 0;
    bool keeps_data = data_tokens <= t->budget / 2;
    t->parts.is_error = true;
    choose_subject(t, error_text(arena, message, keeps_data ? NULL : data));
    if (!store_all(t))
        return false;
    t->replacement.head = top_line(t);
    make_text(t, t->budget - (keeps_data ? data_tokens : 0));
    mw_put_object(out, NULL) {
        mw_put_members(out, root, MW_WORDS("message", keeps_data ? NULL : "data"));
        mw_put_text(out, "message", t->shrinking.stand_in);
    }
    return true;
}

/* Run `trim`, and copy what it makes into the caller's arena. On any failure, `json` passes whole.
 */
static mw_trimmed run(mw_arena *arena, const mw_trimming *how, mw_str json, bool has_keep,
                      bool (*trim)(mw_buf *, trimmer *, mw_str))
{
    mw_trimmed trimmed = {.json = json};
    if (arena->failed || (!has_keep && (how->budget <= 0 || json.len <= (uint64_t)how->budget)))
        return trimmed;

    /* The trees are many times the size of the answer, and a failure here is not the caller's. */
    mw_auto(mw_arena) scratch = {0};
    mw_auto(mw_buf) out = MW_CHILD_OF(&scratch);
    mw_auto(mcpw_error) *store_error = NULL;
    trimmer t = {.how = how,
                 .meter = {&scratch, how->tokenizer, how->budget},
                 .budget = mw_budget_or_none(how->budget),
                 .has_keep = has_keep,
                 .store_error = &store_error};
    /* Under a tiny budget, our own lines may outweigh what they replace. */
    if (trim(&out, &t, json) && !scratch.failed && (has_keep || out.len < json.len)) {
        trimmed.json = mw_buf_keep(arena, &out);
        mw_each(ref, &t.refs)
            mw_push(arena, &trimmed.refs, mw_strdup(arena, *ref));
    } else if (store_error && store_error->status != MCPW_ERR_MEMORY) {
        const char *problem = "a result was not trimmed, because it could not be stored";
        const char *with_cause = mw_format(arena, "%s: %s", problem, store_error->message);
        trimmed.problem = arena->failed ? problem : with_cause;
    }
    if (!arena->failed)
        return trimmed;
    arena->failed = false; /* Nothing that the caller holds is incomplete. */
    return (mw_trimmed){.json = json, .problem = trimmed.problem};
}

mw_trimmed mw_trim_result(mw_arena *arena, const mw_trimming *how, mw_str result)
{
    return run(arena, how, result, how->keep && how->keep[0], trim_result);
}

mw_trimmed mw_trim_failure(mw_arena *arena, const mw_trimming *how, mw_str failure)
{
    return run(arena, how, failure, false, trim_failure);
}
