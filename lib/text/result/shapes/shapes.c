/* The table of shapes. */
#include "core/base/unicode.h"
#include "text/result/page.h"
#include "text/result/shapes/changes.h"
#include "text/result/shapes/shape.h"

enum {
    SAMPLE_BYTES = 16384,
    MOST_DEPTH = 3,
    BYTES_PER_KB = 1000,
};

/* The first that detects a text gets it, so a shape with surer signs comes earlier. */
static const mw_shape *const shapes[] = {
    &mw_json_log_shape,
    &mw_wrapper_shape,
    &mw_json_shape,
    /* Formats with a syntax of their own. */
    &mw_diff_shape,
    &mw_blob_shape,
    &mw_html_shape,
    &mw_xml_shape,
    &mw_snapshot_shape,
    &mw_yaml_shape,
    &mw_ini_shape,

    /* Texts that are known by the look of their lines. */
    &mw_source_shape,
    &mw_markdown_shape,
    &mw_rows_shape,
    &mw_log_shape,

    /* Whatever is left. */
    &mw_likely_log_shape,
    &mw_unbroken_shape,
    &mw_plain_shape,
};

static mw_str sample_of(mw_str text)
{
    mw_str sample = mw_utf8_prefix(text, SAMPLE_BYTES);
    for (size_t end = sample.len; sample.len < text.len && end > sample.len / 2; end--)
        if (sample.ptr[end - 1] == '\n')
            return (mw_str){sample.ptr, end};
    return sample;
}

mw_subject mw_subject_of(const mw_meter *meter, mw_str text)
{
    mw_subject subject = {.meter = meter,
                          .text = text,
                          .sample = sample_of(text),
                          .payload = mw_payload_read(meter->arena, text),
                          .previous = MW_STR("")};
    for (size_t i = 0; !subject.shape; i++)
        subject.shape = shapes[i]->detect(&subject) ? shapes[i] : NULL;
    return subject;
}

mw_subject mw_subject_within(const mw_subject *outer, mw_str text)
{
    mw_subject inner = mw_subject_of(outer->meter, text);
    inner.query = outer->query;
    inner.fills_room = outer->fills_room;
    inner.depth = outer->depth + 1;
    if (inner.depth > MOST_DEPTH)
        inner.shape = &mw_unbroken_shape;
    return inner;
}

const char *mw_subject_words(const mw_subject *subject)
{
    mw_arena *arena = subject->meter->arena;
    const mw_shape *shape = subject->shape;
    size_t lines = shape->offer ? mw_line_count(subject->text) : 0;
    if (lines > 1)
        return mw_format(arena, "%s, %zu lines", shape->name, lines);
    return mw_format(arena, "%s, %zu kB", shape->name,
                     (subject->text.len + BYTES_PER_KB - 1) / BYTES_PER_KB);
}

static mw_excerpt view_of_shape(mw_subject *s, int64_t room)
{
    if (s->shape->view)
        return s->shape->view(s, room);
    if (!s->offers) {
        s->offers = mw_offers_new(s->meter, s->text, room);
        if (!s->offers)
            return (mw_excerpt){.text = MW_STR("")};
        s->offers->lines_before = s->lines_before;
        s->shape->offer(s->offers, s);
    }
    return mw_offers_fit(s->offers, &s->query, room);
}

mw_excerpt mw_subject_show(void *subject, int64_t room)
{
    mw_subject *s = subject;
    if (!mw_fits(s->meter, s->text, room))
        return mw_subject_view(s, room);
    if (!s->payload.root)
        return (mw_excerpt){.text = s->text};
    /* JSON loses its spaces, and what a keep rule left out. */
    mw_subject json = *s;
    json.shape = &mw_json_shape;
    json.state = NULL;
    return mw_subject_view(&json, room);
}

mw_excerpt mw_subject_view(void *subject, int64_t room)
{
    mw_subject *s = subject;
    mw_str changes = mw_changes_view(s, room);
    if (changes.len == 0)
        return view_of_shape(s, room);
    mw_excerpt excerpt = view_of_shape(s, room - mw_tokens(s->meter, changes, room));
    mw_auto(mw_buf) text = {0};
    mw_buf_add(&text, changes);
    mw_buf_add(&text, excerpt.text);
    excerpt.text = mw_buf_keep(s->meter->arena, &text);
    excerpt.is_exact = false;
    return excerpt;
}
