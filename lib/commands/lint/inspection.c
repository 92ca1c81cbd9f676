/* Gathers flags by their cause, and words them as findings. */
#include "commands/lint/internal.h"

#include "core/base/unicode.h"

enum {
    QUOTE_BYTES = 80,
    LABEL_BYTES = 200,
    MASKED_BYTES = 16384, /* enough to hold any secret that starts within a quote */
    MOST_CAUSES = 25,     /* of one fault in one server; further ones share a finding */
    MOST_NAMED = 5,       /* other tools in one message */
};

/* One call of mw_flag(). */
typedef struct flag {
    const char *text;
    const char *label;
    const mw_node *tool;
    const mw_node *at;
    int64_t tokens;
} flag;

typedef struct mw_cause {
    const mw_fault *fault;
    flag lead; /* the flag with the most tokens, or else the first */
    int64_t tokens;
    size_t places;
    mw_strings tools;
} mw_cause;

void mw_inspection_cleanup(mw_inspection *self)
{
    mw_arena_cleanup(&self->arena);
    mw_arena_cleanup(&self->scratch);
}

bool mw_client_is_known(const mw_inspection *self)
{
    return !mw_equal(self->entry->base.client, mw_generic_client.id);
}

static const char *shown(const mw_inspection *self, mw_arena *arena, mw_str text, size_t most)
{
    mw_str masked = mw_cstr(mw_redact(arena, self->secrets, mw_utf8_prefix(text, MASKED_BYTES)));
    mw_auto(mw_buf) line = {0};
    while (masked.len > 0 && line.len < most) {
        const char *start = masked.ptr;
        int32_t code = mw_utf8_next(&masked);
        if (mw_is_unseen(code))
            mw_buf_printf(&line, "<U+%04X>", (unsigned)code);
        else
            mw_buf_add_printable(&line, mw_str_between(start, masked.ptr));
    }
    if (masked.len > 0)
        mw_buf_puts(&line, "...");
    return mw_buf_keep(arena, &line).ptr;
}

const char *mw_quote(mw_inspection *self, mw_str text)
{
    return shown(self, &self->scratch, text, QUOTE_BYTES);
}

const char *mw_label(mw_inspection *self, mw_str name)
{
    return shown(self, &self->arena, name, LABEL_BYTES);
}

/* A line end does not end a sentence that goes on in lower case. */
bool mw_next_sentence(mw_str *rest, mw_str *sentence)
{
    const char *text = rest->ptr;
    size_t end = 0;
    for (bool ended = false; end < rest->len && !ended;) {
        while (end < rest->len && !mw_is_space(text[end]))
            end++;
        ended = end > 0 && mw_is_one_of(text[end - 1], ".!?");
        bool line_ended = false;
        for (; end < rest->len && mw_is_space(text[end]); end++)
            line_ended |= text[end] == '\n';
        ended |= line_ended && end < rest->len && !mw_is_lower(text[end]);
    }
    *sentence = (mw_str){text, end};
    *rest = mw_str_skip(*rest, end);
    return end > 0;
}

/* Returns the cause that a flag belongs to, and adds it if it is new. NULL without memory. */
static mw_cause *cause_for(mw_inspection *self, const mw_fault *fault, flag *seen)
{
    size_t others = 0;
    mw_each(cause, &self->causes)
        if (cause->fault == fault &&
            (fault->is_one_cause || mw_equal(cause->lead.text, seen->text) ||
             others++ == MOST_CAUSES))
            return cause;
    if (others == MOST_CAUSES)
        seen->text = "there are more faults of this kind, the first";
    mw_push(&self->arena, &self->causes, (mw_cause){.fault = fault});
    return self->arena.failed ? NULL : &self->causes.items[self->causes.count - 1];
}

void mw_flag_waste(mw_inspection *self, const mw_fault *fault, const mw_node *at, int64_t tokens,
                   const char *format, ...)
{
    va_list args;
    va_start(args, format);
    const char *text = mw_vformat(&self->scratch, format, args);
    va_end(args);
    flag seen = {text, self->tool.label, self->tool.node, at, MW_MAX(tokens, 0)};
    mw_cause *cause = cause_for(self, fault, &seen);
    if (!cause)
        return;
    if (cause->places++ == 0 || seen.tokens > cause->lead.tokens) {
        cause->lead = seen;
        cause->lead.text = mw_strdup(&self->arena, seen.text);
    }
    cause->tokens += seen.tokens;
    mw_strings *tools = &cause->tools;
    if (seen.label && (tools->count == 0 || tools->items[tools->count - 1] != seen.label))
        mw_push(&self->arena, tools, seen.label);
}

static bool contains(const mw_node *outer, const mw_node *inner)
{
    return inner->raw.ptr >= outer->raw.ptr && inner->raw.ptr < outer->raw.ptr + outer->raw.len;
}

/* Appends a path such as " at inputSchema.properties.tags.anyOf[0]". */
static void add_path(mw_inspection *self, mw_buf *out, const mw_node *from, const mw_node *to)
{
    for (const char *joint = " at "; from && to && from != to; joint = ".") {
        size_t index = 0;
        const mw_node *child = from->first;
        for (; child && !contains(child, to); child = child->next)
            index++;
        if (child && from->kind == MW_ARRAY)
            mw_buf_printf(out, "[%zu]", index);
        else if (child)
            mw_buf_printf(out, "%s%s", joint, mw_quote(self, child->key));
        from = child;
    }
}

static void add_others(mw_buf *out, const mw_cause *cause)
{
    if (cause->tools.count <= 1) {
        if (cause->places > 1)
            mw_buf_printf(out, " (and %zu more like it)", cause->places - 1);
        return;
    }
    size_t named = 0;
    mw_each(tool, &cause->tools)
        if (*tool != cause->lead.label && named < MOST_NAMED)
            mw_buf_printf(out, "%s%s", named++ ? ", " : " (likewise in ", *tool);
    if (cause->tools.count > named + 1)
        mw_buf_printf(out, " and %zu more", cause->tools.count - named - 1);
    mw_buf_putc(out, ')');
}

static void add_rejection(mw_buf *out, const mw_fault *fault)
{
    const char *mark = strstr(fault->rejection, "CLIENTS");
    mw_buf_puts(out, "; ");
    if (mark) {
        mw_buf_add(out, mw_str_between(fault->rejection, mark));
        size_t named = 0;
        mw_each_ai_client(client)
            if (client->model_view.strictness & fault->only)
                mw_buf_printf(out, "%s%s", named++ ? " and " : "", client->title);
    }
    mw_buf_puts(out, mark ? mark + strlen("CLIENTS") : fault->rejection);
}

static mcpw_severity severity_of(const mw_inspection *self, const mw_fault *fault)
{
    bool is_hit = !fault->only ||
                  (mw_presentation_of(self->entry->base.client)->strictness & fault->only) ||
                  (!mw_client_is_known(self) && !fault->is_rare);
    if (fault->rejection)
        return is_hit && !fault->is_minor ? MCPW_SEVERITY_ERROR : MCPW_SEVERITY_WARNING;
    return fault->is_minor ? MCPW_SEVERITY_NOTE : MCPW_SEVERITY_WARNING;
}

void mw_inspection_finish(mw_inspection *self, mw_arena *arena, mw_findings *findings)
{
    mw_each(cause, &self->causes) {
        const mw_fault *fault = cause->fault;
        if (cause->tokens < fault->least_tokens)
            continue;
        mw_auto(mw_buf) message = {0};
        mw_buf_puts(&message, cause->lead.text);
        add_path(self, &message, cause->lead.tool, cause->lead.at);
        add_others(&message, cause);
        if (fault->rejection && *fault->rejection)
            add_rejection(&message, fault);
        mw_issue issue = {
            .rule = fault->rule,
            .severity = severity_of(self, fault),
            .client = self->entry->base.client,
            .server = self->entry->base.name,
            .tool = cause->lead.label,
            .hint = fault->hint,
            .tokens = cause->tokens,
        };
        mw_report(arena, findings, &issue, "%s", mw_buf_keep(&self->scratch, &message).ptr);
    }
}
