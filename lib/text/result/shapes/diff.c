/* Unified diffs, also with git's headers and commits: every file with its counts, then hunks. */
#include "text/result/shapes/sections.h"

#include <limits.h>

enum {
    DETECTED_BYTES = 131072,
    LEAST_PERCENT = 80, /* of the lines belong to the diff, or it is a log that holds one */
    SHORT_HASH = 10,
    LEAST_HASH = 7,
    ROW_BYTES = 200,    /* of a row that lists the files of one folder */
    LINES_PER_TURN = 4, /* A file shows so many added and removed lines, and then the next does. */
    LEAST_LINE_TOKENS = 4,
    COMMIT_RANK = 3,
    FILE_RANK = 2,
    MESSAGE_RANK = -1, /* A change has the rank 0 in its file's first turn, and less afterwards. */
    MESSAGE_LINES = 6,
    CONTEXT_RANK = -(1 << 28),
    GENERATED_RANK = -(1 << 29),
};

static const char *const generated_paths[] = {
    "*.lock", "*-lock.*", "*.lockb",  "*go.sum",    "*shrinkwrap.json", "*.min.*",
    "*.map",  "*.snap",   "*.svg",    "*.pb.*",     "*_pb2.py",         "*generated*",
    "dist/*", "*/dist/*", "vendor/*", "*/vendor/*", "*node_modules/*",  NULL,
};

typedef enum line_kind {
    OTHER,
    COMMIT,
    MESSAGE, /* anything between the start of a commit and its first file */
    FILE_START,
    FILE_HEADER,
    HUNK,
    CONTEXT,
    ADDED,
    REMOVED,
} line_kind;

typedef struct reader {
    mw_str rest;
    mw_str text;
    size_t line;
    line_kind kind;
    size_t columns;    /* of signs: one, or one for each parent of a merge */
    uint64_t old_left; /* The counts of a hunk tell a removed "-- x" from a header. */
    uint64_t new_left;
} reader;

typedef struct change {
    size_t line;
    mw_str path;
    mw_str old_path; /* only if it was renamed or copied */
    const char *state;
    bool is_binary;
    size_t added;
    size_t removed;
    size_t commit;
} change;

typedef mw_list(change) changes;

/* The rest of `text` if it starts with `prefix`, or else an empty string. */
static mw_str after(mw_str text, const char *prefix)
{
    return mw_str_skip(text, mw_starts_with(text, prefix) ? strlen(prefix) : text.len);
}

/* The count in a range such as "-12,7", which is 1 if it is left out. */
static uint64_t count_of(mw_str header, const char *sign)
{
    const char *at = mw_find(header, mw_cstr(sign));
    mw_str range = mw_str_skip(header, at ? (size_t)(at - header.ptr) + strlen(sign) : header.len);
    range = mw_str_skip(range, mw_span(range, mw_is_digit, "").len);
    uint64_t count;
    return mw_parse_u64(mw_span(after(range, ","), mw_is_digit, ""), &count) ? count : 1;
}

static line_kind hunk_line(reader *r)
{
    mw_str signs = {r->text.ptr, MW_MIN(r->columns, r->text.len)};
    if (r->old_left + r->new_left == 0 || mw_span(signs, NULL, " +-").len < signs.len)
        return OTHER;
    bool is_added = memchr(signs.ptr, '+', signs.len);
    bool is_removed = memchr(signs.ptr, '-', signs.len);
    r->old_left -= !is_added && r->old_left > 0;
    r->new_left -= !is_removed && r->new_left > 0;
    return is_added ? ADDED : is_removed ? REMOVED : CONTEXT;
}

static mw_str commit_hash(mw_str line)
{
    size_t word = mw_prefix_length(line, MW_WORDS("commit ", "From "));
    mw_str hash = mw_span(mw_str_skip(line, word > 0 ? word : line.len), mw_is_digit, "abcdef");
    hash.len = hash.len < LEAST_HASH ? 0 : MW_MIN(hash.len, SHORT_HASH);
    return hash;
}

static line_kind classify(reader *r)
{
    line_kind kind = hunk_line(r);
    if (kind != OTHER)
        return kind;
    if (r->kind >= HUNK && mw_starts_with(r->text, "\\ "))
        return CONTEXT;
    r->old_left = r->new_left = 0;
    bool is_in_header = r->kind == FILE_START || r->kind == FILE_HEADER;
    size_t marks = mw_span(r->text, NULL, "@").len;
    if (r->kind >= FILE_START && marks >= 2 && mw_starts_with(mw_str_skip(r->text, marks), " -")) {
        r->columns = marks - 1;
        r->old_left = count_of(r->text, " -");
        r->new_left = count_of(r->text, " +");
        return HUNK;
    }
    if (mw_starts_with(r->text, "diff -"))
        return FILE_START;
    if (commit_hash(r->text).len > 0)
        return COMMIT;
    if (is_in_header)
        return FILE_HEADER;
    if ((mw_starts_with(r->text, "--- ") && mw_starts_with(r->rest, "+++ ")) ||
        mw_prefix_length(r->text, MW_WORDS("Index: ", "Binary files ")) > 0)
        return FILE_START;
    return r->kind == COMMIT || r->kind == MESSAGE ? MESSAGE : OTHER;
}

static bool next_line(reader *r)
{
    if (!mw_next_line(&r->rest, &r->text))
        return false;
    r->line++;
    r->kind = classify(r);
    return true;
}

static bool detect(const mw_subject *subject)
{
    reader r = {.rest = {subject->text.ptr, MW_MIN(subject->text.len, DETECTED_BYTES)}};
    if (!mw_find(r.rest, MW_STR("\n@@")) && !mw_find(r.rest, MW_STR("diff --git ")))
        return false;
    size_t others = 0;
    bool has_changes = false;
    while (next_line(&r)) {
        others += r.kind == OTHER;
        has_changes |= r.kind == HUNK || mw_starts_with(r.text, "diff --git ");
    }
    return has_changes && (r.line - others) * 100 >= r.line * LEAST_PERCENT;
}

/* A path without its time, its quotes and git's prefix. */
static mw_str bare_path(mw_str path)
{
    path = mw_until(mw_str_skip(path, mw_starts_with(path, "\"")), "\t\"");
    return mw_str_skip(path, mw_prefix_length(path, MW_WORDS("a/", "b/")));
}

/* Both names of "diff --git a/x y b/x y" may hold spaces. Later headers give the sure name. */
static mw_str last_path(mw_str line)
{
    const char *start = mw_find(line, MW_STR(" b/"));
    if (!start)
        for (start = line.ptr + line.len - 1; start > line.ptr && *start != ' ';)
            start--;
    return bare_path(mw_str_between(start + 1, line.ptr + line.len));
}

static void read_header(change *file, mw_str line)
{
    size_t len;
    if (mw_starts_with(line, "diff -") || mw_starts_with(line, "Index: ")) {
        file->path = last_path(line);
    } else if ((len = mw_prefix_length(line, MW_WORDS("rename from ", "copy from "))) > 0) {
        file->old_path = mw_str_skip(line, len);
        file->state = line.ptr[0] == 'r' ? " renamed from " : " copied from ";
    } else if ((len = mw_prefix_length(line, MW_WORDS("rename to ", "copy to "))) > 0) {
        file->path = mw_str_skip(line, len);
    } else if (mw_prefix_length(line, MW_WORDS("new file", "--- /dev/null")) > 0) {
        file->state = " new";
    } else if (mw_prefix_length(line, MW_WORDS("deleted file", "+++ /dev/null")) > 0) {
        file->state = " deleted";
    } else if ((len = mw_prefix_length(line, MW_WORDS("--- ", "+++ "))) > 0) {
        file->path = bare_path(mw_str_skip(line, len));
    } else if (mw_starts_with(line, "new mode")) {
        file->state = " mode changed";
    } else if (mw_prefix_length(line, MW_WORDS("Binary files ", "GIT binary")) > 0) {
        file->is_binary = true;
        if (file->path.len == 0 && mw_ends_with(line, " differ"))
            file->path = last_path((mw_str){line.ptr, line.len - strlen(" differ")});
    }
}

/* The file whose first line `r` has just read. */
static change read_file(reader r)
{
    change file = {r.line, MW_STR(""), MW_STR(""), .state = ""};
    do
        read_header(&file, r.text);
    while (next_line(&r) && r.kind == FILE_HEADER);
    return file;
}

static changes read_changes(const mw_subject *subject, size_t *commits)
{
    changes all = {0};
    for (reader r = {.rest = subject->text}; next_line(&r);) {
        *commits += r.kind == COMMIT;
        if (r.kind == FILE_START) {
            change file = read_file(r);
            file.commit = *commits;
            mw_push(subject->meter->arena, &all, file);
        } else if (all.count > 0) {
            all.items[all.count - 1].added += r.kind == ADDED;
            all.items[all.count - 1].removed += r.kind == REMOVED;
        }
    }
    return all;
}

static mw_str folder_of(mw_str path)
{
    while (path.len > 0 && path.ptr[path.len - 1] != '/')
        path.len--;
    return path;
}

static void write_counts(mw_buf *out, const change *file)
{
    if (file->added > 0)
        mw_buf_printf(out, " +%zu", file->added);
    if (file->removed > 0)
        mw_buf_printf(out, "%s-%zu", file->added > 0 ? "" : " ", file->removed);
}

static void write_file(mw_buf *out, const change *file, mw_str folder)
{
    mw_buf_add(out, mw_str_skip(file->path, folder.len));
    write_counts(out, file);
    mw_buf_printf(out, "%s%.*s%s", file->state, MW_STR_ARG(file->old_path),
                  file->is_binary ? " binary" : "");
}

/* The forms of the list of files, from the longest to the shortest. */
typedef enum list_form {
    ROW_PER_FILE,
    ROW_PER_FOLDER,
    FOLDER_TOTALS,
} list_form;

/* Write the row that starts with the file `at`, and return where the next row starts. */
static size_t write_row(mw_buf *out, const changes *all, size_t at, list_form form)
{
    const change *first = &all->items[at];
    mw_str folder = folder_of(first->path);
    size_t end = at + 1;
    size_t bytes = first->path.len;
    change sum = *first;
    for (; form != ROW_PER_FILE && end < all->count; end++) {
        const change *file = &all->items[end];
        if (file->commit != first->commit || !mw_str_equal(folder_of(file->path), folder))
            break;
        bytes += file->path.len - folder.len + file->old_path.len;
        if (form == ROW_PER_FOLDER && bytes > ROW_BYTES)
            break;
        sum.added += file->added;
        sum.removed += file->removed;
    }
    if (end == at + 1) {
        write_file(out, first, MW_STR(""));
        return end;
    }
    mw_buf_add(out, folder.len > 0 ? folder : MW_STR("./"));
    if (form == FOLDER_TOTALS) {
        mw_buf_printf(out, " %zu files", end - at);
        write_counts(out, &sum);
    }
    for (size_t i = at; form == ROW_PER_FOLDER && i < end; i++) {
        mw_buf_puts(out, i > at ? ", " : " ");
        write_file(out, &all->items[i], folder);
    }
    return end;
}

static bool list_fits(const mw_offers *offers, const changes *all, list_form form, int64_t room)
{
    for (size_t at = 0; at < all->count && room >= 0;) {
        mw_auto(mw_buf) row = MW_CHILD_OF(offers->meter->arena);
        at = write_row(&row, all, at, form);
        room -= mw_line_tokens(offers, mw_buf_str(&row));
    }
    return room >= 0;
}

static list_form offer_list(mw_offers *offers, const changes *all)
{
    list_form form = list_fits(offers, all, ROW_PER_FILE, offers->room / 3) ? ROW_PER_FILE
                     : list_fits(offers, all, ROW_PER_FOLDER, offers->room) ? ROW_PER_FOLDER
                                                                            : FOLDER_TOTALS;
    for (size_t at = 0; at < all->count;) {
        mw_auto(mw_buf) row = {0};
        size_t line = all->items[at].line;
        at = write_row(&row, all, at, form);
        mw_offer(offers, line, mw_buf_keep(offers->meter->arena, &row), FILE_RANK);
    }
    return form;
}

/* Offer the commit that `r` has just reached as one row, and then the start of its message. */
static void offer_commit(mw_offers *offers, reader r)
{
    size_t line = r.line;
    mw_str hash = commit_hash(r.text);
    mw_str subject = MW_STR("");
    for (int count = 0; count < MESSAGE_LINES && next_line(&r) && r.kind == MESSAGE;) {
        size_t start = mw_prefix_length(r.text, MW_WORDS("    ", "Subject: "));
        if (subject.len == 0 && start > 0) {
            subject = mw_str_skip(r.text, start);
        } else if (mw_trim(r.text).len > 0) {
            mw_offer(offers, r.line, r.text, MESSAGE_RANK);
            count++;
        }
    }
    const char *row =
        mw_format(offers->meter->arena, "commit %.*s %.*s", MW_STR_ARG(hash), MW_STR_ARG(subject));
    mw_offer(offers, line, mw_cstr(row), COMMIT_RANK);
}

/* The files take turns, so that a large one cannot use up the room. */
static void offer_hunks(mw_offers *offers, mw_str text, bool names_files)
{
    mw_arena *arena = offers->meter->arena;
    int most = (int)MW_MIN(offers->room / LEAST_LINE_TOKENS, -CONTEXT_RANK / 2);
    int seen[REMOVED + 1] = {0}; /* the lines of each kind in this file */
    const char *path = "";
    int file_rank = 0;
    mw_offered hunk = {0};
    for (reader r = {.rest = text}; next_line(&r);) {
        if (r.kind == COMMIT) {
            offer_commit(offers, r);
        } else if (r.kind == FILE_START) {
            path = mw_str_dup(arena, read_file(r).path).ptr;
            file_rank = mw_strv_matches(generated_paths, path) ? GENERATED_RANK : 0;
            memset(seen, 0, sizeof seen);
        } else if (r.kind == HUNK) {
            hunk = (mw_offered){r.line, r.text, .rank = INT_MIN};
            if (names_files)
                hunk.text =
                    mw_cstr(mw_format(arena, "%.*s %.*s", ROW_BYTES, path, MW_STR_ARG(r.text)));
        } else if (r.kind > HUNK && seen[r.kind] < most) {
            int turn = seen[r.kind]++ / LINES_PER_TURN;
            int rank = file_rank + (r.kind == CONTEXT ? CONTEXT_RANK : 0) - turn;
            if (rank > hunk.rank) {
                hunk.rank = rank;
                mw_offer(offers, hunk.line, hunk.text, rank);
            }
            mw_offer(offers, r.line, r.text, rank);
        }
    }
}

static void offer(mw_offers *offers, const mw_subject *subject)
{
    size_t commits = 0;
    changes all = read_changes(subject, &commits);
    change sum = {0};
    mw_each(file, &all) {
        sum.added += file->added;
        sum.removed += file->removed;
    }
    mw_offer_head(offers, "%s%zu changed file%s, +%zu -%zu",
                  commits > 1 ? mw_format(offers->meter->arena, "%zu commits, ", commits) : "",
                  all.count, all.count == 1 ? "" : "s", sum.added, sum.removed);
    offers->line_bytes = (size_t)ROW_BYTES * 3;
    offer_hunks(offers, subject->text, offer_list(offers, &all) != ROW_PER_FILE);
}

/* What git prints after the ranges of a hunk. */
static mw_str function_of(mw_str header)
{
    mw_str ranges = mw_span(header, mw_is_digit, "@ +-,");
    return mw_trim(mw_str_skip(header, ranges.len));
}

static void locate(const mw_subject *subject, const size_t *offsets, size_t count,
                   const char **places)
{
    mw_sections all = {0};
    size_t open = 0;
    for (reader r = {.rest = subject->text}; next_line(&r);) {
        if (r.kind != COMMIT && r.kind != FILE_START && r.kind != HUNK)
            continue;
        mw_section part = {.depth = (int)r.kind, .start = r.text.ptr};
        for (; open > 0 && all.items[open - 1].depth >= part.depth;
             open = all.items[open - 1].parent)
            all.items[open - 1].end = part.start;
        part.parent = open;
        part.name = r.kind == COMMIT ? commit_hash(r.text)
                    : r.kind == HUNK ? function_of(r.text)
                                     : read_file(r).path;
        if (part.name.len > 0) {
            mw_push(subject->meter->arena, &all, part);
            open = all.count;
        }
    }
    mw_sections_locate(subject, &all, offsets, count, places);
}

const mw_shape mw_diff_shape = {"diff", .detect = detect, .offer = offer, .locate = locate};
