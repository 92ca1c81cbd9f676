/* JSON: whole if it fits, else as tables. */
#include "text/result/json/view.h"
#include "text/result/shapes/shape.h"

static bool detect(const mw_subject *subject)
{
    return subject->payload.root != NULL;
}

/* The JSON, between the words that were around it. */
static mw_excerpt view(mw_subject *subject, int64_t room)
{
    const mw_meter *meter = subject->meter;
    mw_view *value = subject->state;
    if (!value) {
        subject->state = value = mw_new(meter->arena, mw_view);
        if (!value)
            return (mw_excerpt){.text = MW_STR("")};
        *value = (mw_view){.meter = meter,
                           .node = subject->payload.root,
                           .query = subject->query,
                           .layout.is_all_wanted = subject->is_all_wanted};
    }
    mw_auto(mw_buf) before = {0};
    mw_auto(mw_buf) after = MW_CHILD_OF(meter->arena);
    mw_layout_write_words(&before, subject->payload.before);
    mw_layout_write_words(&after, subject->payload.after);
    int64_t words =
        mw_tokens(meter, mw_buf_str(&before), room) + mw_tokens(meter, mw_buf_str(&after), room);
    if (before.len + after.len == 0 || words > room / 2)
        return mw_view_value(value, room);
    mw_excerpt excerpt = mw_view_value(value, room - words);
    mw_buf_add(&before, excerpt.text);
    mw_buf_puts(&before, after.len > 0 && !mw_ends_with(excerpt.text, "\n") ? "\n" : "");
    mw_buf_add(&before, mw_trim(mw_buf_str(&after)));
    excerpt.text = mw_buf_keep(meter->arena, &before);
    return excerpt;
}

const mw_shape mw_json_shape = {
    .name = "JSON", .asks = MW_ASK_PATH | MW_ASK_SQL, .detect = detect, .view = view};
