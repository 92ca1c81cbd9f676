#include "text/result/shapes/sections.h"

#include "core/base/unicode.h"

enum {
    PROBED_LINES = 12, /* A tool may print a few lines of its own above the numbered ones. */
    LEAST_NUMBERED = 6,
    NUMBER_TOKENS = 4, /* a line's number, its colon and its end */
    NAME_BYTES = 120,
};

/* The length of a start such as "    12\t" or "12: ", or 0. */
static size_t read_number(mw_str line, uint64_t *number)
{
    size_t at = mw_span(line, NULL, " L").len;
    mw_str digits = mw_span(mw_str_skip(line, at), mw_is_digit, "");
    if (!mw_parse_u64(digits, number))
        return 0;
    at += digits.len;
    size_t separator = mw_prefix_length(mw_str_skip(line, at),
                                        MW_WORDS("\t", "→", ": ", ":", " | ", " |", "| ", "|"));
    return separator > 0 || at == line.len ? at + separator : 0;
}

mw_numbered_text mw_listing_of(mw_str text)
{
    mw_numbered_text listing = {.rest = text};
    uint64_t last = 0;
    size_t run = 0;
    mw_str line;
    for (size_t i = 0; i < PROBED_LINES && mw_next_line(&text, &line); i++) {
        uint64_t number = 0;
        run = read_number(line, &number) == 0 ? 0 : number == last + 1 ? run + 1 : 1;
        last = number;
        listing.is_numbered |= run >= LEAST_NUMBERED;
    }
    return listing;
}

bool mw_listing_next(mw_numbered_text *listing)
{
    if (!mw_next_line(&listing->rest, &listing->whole))
        return false;
    uint64_t number = ++listing->line;
    size_t prefix = listing->is_numbered ? read_number(listing->whole, &number) : 0;
    size_t padding = prefix > 0 ? mw_span(listing->whole, NULL, " ").len : 0;
    listing->text = mw_str_skip(listing->whole, prefix);
    listing->label = (mw_str){listing->whole.ptr + padding,
                              prefix == 0 || number == listing->line ? 0 : prefix - padding};
    return true;
}

void mw_listing_offer(const mw_numbered_text *listing, mw_offers *offers, int rank)
{
    const char *start = listing->label.len > 0 ? listing->label.ptr : listing->text.ptr;
    mw_offer(offers, listing->line, mw_str_between(start, listing->text.ptr + listing->text.len),
             rank);
}

static void write_place(mw_buf *out, const mw_sections *sections, size_t at)
{
    const mw_section *section = &sections->items[at - 1];
    if (section->parent > 0) {
        write_place(out, sections, section->parent);
        mw_buf_puts(out, " > ");
    }
    mw_buf_add(out, mw_utf8_prefix(section->name, NAME_BYTES));
}

void mw_sections_locate(const mw_subject *subject, const mw_sections *sections,
                        const size_t *offsets, size_t count, const char **places)
{
    mw_arena *arena = subject->meter->arena;
    size_t started = 0;
    size_t last = 0;
    for (size_t i = 0; i < count; i++) {
        const char *hit = subject->text.ptr + offsets[i];
        while (started < sections->count && sections->items[started].start <= hit)
            started++;
        size_t at = started;
        while (at > 0 && sections->items[at - 1].end && sections->items[at - 1].end <= hit)
            at = sections->items[at - 1].parent;
        if (at > 0 && at == last) {
            places[i] = places[i - 1];
        } else if (at > 0) {
            mw_auto(mw_buf) place = {0};
            write_place(&place, sections, at);
            places[i] = mw_buf_keep(arena, &place).ptr;
        }
        last = at;
    }
}

int64_t mw_line_tokens(const mw_offers *offers, mw_str text)
{
    text = mw_utf8_prefix(text, offers->line_bytes);
    return NUMBER_TOKENS + mw_tokens(offers->meter, text, offers->room);
}
