/* The table of shapes. */
#include "core/base/unicode.h"
#include "text/result/shapes/shape.h"

enum {
    SAMPLE_BYTES = 16384
};

/* The first that detects a text gets it, so a shape with surer signs comes earlier. */
static const mw_shape *const shapes[] = {
    &mw_json_shape,
    /* Formats with a syntax of their own. */

    /* Texts that are known by the look of their lines. */

    /* Whatever is left. */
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

mw_excerpt mw_subject_view(void *subject, int64_t room)
{
    mw_subject *s = subject;
    if (s->shape->view)
        return s->shape->view(s, room);
    if (!s->offers) {
        s->offers = mw_offers_new(s->meter, s->text, room);
        if (!s->offers)
            return (mw_excerpt){.text = MW_STR("")};
        s->shape->offer(s->offers, s);
    }
    return mw_offers_fit(s->offers, &s->query, room);
}
