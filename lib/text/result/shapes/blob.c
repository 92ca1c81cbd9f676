/* Base64, hexadecimal and binary data: what it is, how large, and the view of any text in it. */
#include "core/base/base64.h"
#include "core/base/unicode.h"
#include "text/result/shapes/shape.h"

enum {
    LEAST_BLOB_BYTES = 256,
    MOST_URI_HEAD_BYTES = 120,
    NARROWEST_WRAP = 60,
    BYTES_PER_CONTROL = 20, /* Text has fewer control characters than one in so many bytes. */
    SNIFFED_BYTES = 1024,
    HEAD_TOKENS = 30,
};

typedef enum encoding {
    NOT_ENCODED,
    BASE64,
    HEXADECIMAL,
} encoding;

/* What follows "data:TYPE;base64,", or else all of `text`. */
static mw_str digits_of(mw_str text)
{
    text = mw_trim(text);
    mw_str head = mw_until((mw_str){text.ptr, MW_MIN(text.len, MOST_URI_HEAD_BYTES)}, ",");
    bool is_uri = mw_starts_with(head, "data:") && mw_ends_with(head, ";base64");
    return is_uri ? mw_str_skip(text, head.len + 1) : text;
}

static bool is_binary(mw_str bytes)
{
    mw_str start = mw_utf8_prefix(bytes, SNIFFED_BYTES);
    size_t odd = 0;
    for (mw_str rest = start; rest.len > 0;) {
        int32_t code = mw_utf8_next(&rest);
        odd += code < ' ' && code != '\033' && (code < '\b' || code > '\r');
    }
    return odd * BYTES_PER_CONTROL > start.len;
}

static encoding encoding_of(const mw_subject *subject)
{
    mw_str sample = digits_of(subject->sample);
    mw_str first = mw_until(sample, "\r\n");
    if (sample.len < LEAST_BLOB_BYTES || first.len < NARROWEST_WRAP)
        return NOT_ENCODED;
    bool is_wrapped = first.len < sample.len;
    bool has_upper = false;
    bool has_lower = false;
    bool has_digit = false;
    bool is_hex = true;
    for (mw_str rest = sample, line; mw_next_line(&rest, &line);) {
        mw_str digits = mw_span(line, mw_is_alnum, rest.len > 0 ? "+/-_" : "+/-_=");
        if (digits.len < line.len || (rest.len > 0 && line.len != first.len))
            return NOT_ENCODED;
        for (size_t i = 0; i < line.len; i++) {
            has_upper |= mw_is_upper(line.ptr[i]);
            has_lower |= mw_is_lower(line.ptr[i]);
            has_digit |= mw_is_digit(line.ptr[i]);
            is_hex = is_hex && mw_hex_value(line.ptr[i]) >= 0;
        }
    }
    /* Lines of hexadecimal digits are more likely a list of hashes. */
    if (is_hex)
        return has_digit && (has_upper || has_lower) && !is_wrapped ? HEXADECIMAL : NOT_ENCODED;
    return has_upper && has_lower && (has_digit || !is_wrapped) ? BASE64 : NOT_ENCODED;
}

/* False if the text turns out not to be in that encoding. */
static bool decode_as(mw_str *bytes, mw_arena *arena, mw_str text, encoding how)
{
    mw_str digits = digits_of(text);
    char *copy = how == NOT_ENCODED ? NULL : mw_alloc_bytes(arena, digits.len);
    if (!copy)
        return false;
    if (how == BASE64) {
        /* The alphabet for URLs differs in two digits. */
        for (size_t i = 0; i < digits.len; i++)
            copy[i] = (char)(digits.ptr[i] == '-'   ? '+'
                             : digits.ptr[i] == '_' ? '/'
                                                    : digits.ptr[i]);
        return mw_base64_decode(bytes, arena, (mw_str){copy, digits.len});
    }
    for (size_t i = 0; i < digits.len / 2; i++) {
        int32_t byte = mw_parse_code(mw_str_skip(digits, i * 2), 2, 16);
        if (byte < 0)
            return false;
        copy[i] = (char)byte;
    }
    *bytes = (mw_str){copy, digits.len / 2};
    return true;
}

static const char *format_of(mw_str bytes)
{
    static const char *const formats[][2] = {
        {"\x89PNG", "a PNG image"},
        {"\xff\xd8\xff", "a JPEG image"},
        {"GIF8", "a GIF image"},
        {"RIFF", "a RIFF file (WebP, WAV or AVI)"},
        {"%PDF-", "a PDF document"},
        {"PK\3\4", "a ZIP archive"},
        {"\x1f\x8b", "gzip data"},
        {"\177ELF", "an ELF program"},
        {"SQLite format 3", "an SQLite database"},
    };
    for (size_t i = 0; i < MW_COUNT(formats); i++)
        if (mw_starts_with(bytes, formats[i][0]))
            return formats[i][1];
    return is_binary(bytes) ? "binary data" : NULL;
}

static bool detect(const mw_subject *subject)
{
    return encoding_of(subject) != NOT_ENCODED ||
           (subject->text.len >= LEAST_BLOB_BYTES && is_binary(subject->text));
}

static mw_str decode(const mw_subject *subject)
{
    mw_str bytes;
    bool is_text = decode_as(&bytes, subject->meter->arena, subject->text, encoding_of(subject)) &&
                   !format_of(bytes);
    return is_text ? bytes : MW_STR("");
}

typedef struct blob {
    const char *head;
    mw_subject inner; /* It has no shape unless the blob holds text. */
} blob;

static blob *read_blob(const mw_subject *subject)
{
    mw_arena *arena = subject->meter->arena;
    blob *b = mw_new(arena, blob);
    if (!b)
        return NULL;
    encoding how = encoding_of(subject);
    const char *name = how == BASE64 ? "Base64" : "Hexadecimal";
    mw_str bytes = subject->text;
    if (how == NOT_ENCODED) {
        b->head = mw_format(arena, "%zu bytes of %s.\n", bytes.len, format_of(bytes));
    } else if (!decode_as(&bytes, arena, subject->text, how)) {
        b->head = mw_format(arena, "%s at first, but not to its end.\n", name);
        b->inner = *subject;
        b->inner.shape = &mw_unbroken_shape;
    } else if (format_of(bytes)) {
        b->head = mw_format(arena, "%s of %s, %zu bytes.\n", name, format_of(bytes), bytes.len);
    } else {
        b->inner = mw_subject_within(subject, bytes);
        b->head = mw_format(arena, "%s of %s, %zu bytes. Decoded, as match searches it:\n", name,
                            b->inner.shape->name, bytes.len);
    }
    return b;
}

static mw_excerpt view(mw_subject *subject, int64_t room)
{
    blob *b = subject->state = subject->state ? subject->state : read_blob(subject);
    if (!b)
        return (mw_excerpt){.text = MW_STR("")};
    mw_excerpt excerpt = {.text = MW_STR(""), .note = "abridged", .next = subject->query};
    excerpt.next.range = "b0-";
    if (b->inner.shape)
        excerpt = mw_subject_view(&b->inner, MW_MAX(room - HEAD_TOKENS, 0));
    mw_auto(mw_buf) text = {0};
    mw_buf_puts(&text, b->head);
    mw_buf_add(&text, excerpt.text);
    excerpt.text = mw_buf_keep(subject->meter->arena, &text);
    return excerpt;
}

const mw_shape mw_blob_shape = {.name = "blob", .detect = detect, .view = view, .decode = decode};
