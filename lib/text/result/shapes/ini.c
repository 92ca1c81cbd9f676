/* TOML and INI, as paths with values. They are read by their section lines and their "=". */
#include "text/result/shapes/paths.h"

enum {
    LEAST_SETTINGS = 8,
    LEAST_SECTIONS = 2,
    SETTINGS_PER_STRAY_LINE = 8,
};

/* The name in "[name]" or "[[name]]", or an empty string. */
static mw_str section_of(mw_str line)
{
    mw_str name = mw_until(mw_str_skip(line, mw_span(line, NULL, "[").len), "],");
    mw_str after = mw_str_between(name.ptr + name.len, line.ptr + line.len);
    bool is_section =
        mw_starts_with(line, "[") && mw_is_listed(mw_trim(mw_until(after, "#;")), "] ]]");
    return is_section ? name : MW_STR("");
}

/* The key in "key = value", or an empty string. */
static mw_str key_of(mw_str line, mw_str *value)
{
    mw_str key = mw_span(line, mw_is_alnum, "_-.\"/@[]");
    mw_str rest = mw_trim(mw_str_skip(line, key.len));
    *value = mw_trim(mw_str_skip(rest, 1));
    return mw_starts_with(rest, "=") ? key : MW_STR("");
}

/* Take the indented lines that a value goes on in off `rest`. Returns how many. */
static size_t take_more_lines(mw_str *rest, mw_str *value)
{
    size_t count = 0;
    for (mw_str ahead = *rest, line; mw_next_line(&ahead, &line); *rest = ahead, count++) {
        if (line.len == 0 || !mw_is_one_of(line.ptr[0], " \t]}"))
            break;
        *value = mw_trim(mw_str_between(value->ptr, line.ptr + line.len));
    }
    return count;
}

static bool detect(const mw_subject *subject)
{
    size_t sections = 0;
    size_t settings = 0;
    size_t strays = 0;
    for (mw_str rest = subject->sample, line, value; mw_next_line(&rest, &line);) {
        if (section_of(line).len > 0) {
            sections++;
        } else if (key_of(line, &value).len > 0) {
            settings++;
            take_more_lines(&rest, &value);
        } else {
            strays += line.len > 0 && !mw_is_one_of(line.ptr[0], "#;");
        }
    }
    return sections >= LEAST_SECTIONS && settings >= LEAST_SETTINGS &&
           settings >= strays * SETTINGS_PER_STRAY_LINE;
}

static void read_ini(mw_paths *paths, mw_str text)
{
    mw_str line;
    mw_str value;
    for (size_t number = 1; mw_next_line(&text, &line); number++) {
        mw_str section = section_of(line);
        mw_str key = key_of(line, &value);
        if (section.len > 0) {
            mw_paths_leave(paths);
            mw_paths_enter(paths, section, number);
        } else if (key.len > 0) {
            mw_paths_enter(paths, key, number);
            number += take_more_lines(&text, &value);
            mw_paths_value(paths, value, false);
            mw_paths_reach(paths, text.ptr);
            mw_paths_leave(paths);
        }
        mw_paths_reach(paths, text.ptr);
    }
}

static void offer(mw_offers *offers, const mw_subject *subject)
{
    mw_paths_offer(offers, subject, read_ini);
}

static void locate(const mw_subject *subject, const size_t *offsets, size_t count,
                   const char **places)
{
    mw_paths_locate(subject, offsets, count, places, read_ini);
}

const mw_shape mw_ini_shape = {
    .name = "TOML or INI", .detect = detect, .offer = offer, .locate = locate};
