/* Reports a list of tools, and the answer to a call. */
#include "gateway/tools/catalog.h"

#include "commands/report/page.h"
#include "core/doc/stringify.h"
#include "core/doc/writer.h"

/* Writes text and keeps its line ends and tabs. */
static void write_lines(mw_page *page, const char *indent, mw_str text)
{
    text.len -= mw_ends_with(text, "\n");
    for (mw_str line; text.len > 0 && mw_split(&text, '\n', &line);) {
        line.len -= mw_ends_with(line, "\r");
        mw_page_raw(page, line.len > 0 ? indent : "");
        for (mw_str piece; mw_split(&line, '\t', &piece);) {
            mw_page_raw(page, mw_page_printable(page, piece));
            mw_page_raw(page, line.ptr ? "\t" : "\n");
        }
    }
}

static void write_signature(mw_page *page, const mcpw_tool *tool)
{
    mw_page_put(page, MW_BOLD, "%s", tool->name);
    mw_page_line(page, MW_PLAIN, "%s", tool->signature);
}

static void write_definition(mw_page *page, const mw_tool *tool)
{
    write_signature(page, &tool->base);
    write_lines(page, "  ", mw_trim(mw_string_bytes(mw_get(tool->node, "description"))));
    mw_page_raw(page, "\n");
    mw_each(parameter, &tool->parameters.all) {
        mw_page_put(page, MW_BOLD, "  --%s", parameter->name.ptr);
        mw_page_line(page, MW_DIM, "=%s%s", mw_type_text(&page->arena, &parameter->value),
                     parameter->required ? " (required)" : "");
        write_lines(page, "      ", mw_trim(parameter->value.description));
    }
    mw_page_raw(page, tool->parameters.all.count > 0 ? "\n" : "");
    mw_each_child(member, tool->node) {
        if (mw_str_is(member->key, "name") || mw_str_is(member->key, "description"))
            continue;
        mw_auto(mw_buf) json = {0};
        mw_stringify(&json, member);
        mw_page_line(page, MW_DIM, "%s: %s", member->key.ptr, mw_buf_keep(&page->arena, &json).ptr);
    }
}

static void write_catalog(mw_page *page, const void *subject)
{
    const mcpw_catalog *catalog = subject;
    mw_each(tool, &catalog->tools) {
        if (catalog->is_one_tool) {
            write_definition(page, tool);
        } else {
            write_signature(page, &tool->base);
            mw_page_paragraph(page, 2, MW_DIM, "%s", tool->base.summary);
        }
    }
    if (catalog->instructions) {
        mw_page_raw(page, "\n");
        mw_page_line(page, MW_BOLD, "Instructions");
        write_lines(page, "  ", mw_trim(mw_cstr(catalog->instructions)));
    }
}

/* This avoids jansson, which cannot hold every definition that a server may send. */
static void write_tool_json(mw_buf *out, const mw_tool *tool)
{
    static const char *const keys[] = {"name", "server", "client", "signature", "summary", NULL};
    const mcpw_tool *base = &tool->base;
    const char *values[] = {base->name, base->server, base->client, base->signature, base->summary};
    mw_auto(mw_buf) json = MW_CHILD_OF(out);
    mw_put_object(&json, NULL) {
        for (size_t i = 0; keys[i]; i++)
            mw_put_text(&json, keys[i], mw_cstr(values[i]));
        mw_each_child(member, tool->node) {
            mw_auto(mw_buf) value = MW_CHILD_OF(out);
            mw_stringify(&value, member);
            if (!mw_strv_has(keys, member->key.ptr))
                mw_put_json(&json, member->key.ptr, mw_buf_str(&value));
        }
    }
    mw_buf_add(out, mw_buf_str(&json));
}

static void write_catalog_json(mw_page *page, const void *subject)
{
    const mcpw_catalog *catalog = subject;
    mw_page_raw(page, "[");
    mw_each(tool, &catalog->tools) {
        mw_page_raw(page, tool == catalog->tools.items ? "\n  " : ",\n  ");
        write_tool_json(&page->out, tool);
    }
    mw_page_raw(page, catalog->tools.count > 0 ? "\n]\n" : "]\n");
}

mcpw_status mcpw_catalog_render(char **out, const mcpw_catalog *catalog,
                                const mcpw_render_options *options, mcpw_error **error)
{
    mw_renderers renderers = {.text = write_catalog, .json = write_catalog_json};
    return mw_render(out, catalog, &renderers, options, error);
}

static void write_answer(mw_page *page, const void *subject)
{
    const mcpw_answer *answer = subject;
    write_lines(page, "", (mw_str){answer->text, answer->text_len});
}

static void write_answer_json(mw_page *page, const void *subject)
{
    const mcpw_answer *answer = subject;
    mw_buf_printf(&page->out, "%s\n", answer->json);
}

mcpw_status mcpw_answer_render(char **out, const mcpw_answer *answer,
                               const mcpw_render_options *options, mcpw_error **error)
{
    mw_renderers renderers = {.text = write_answer, .json = write_answer_json};
    return mw_render(out, answer, &renderers, options, error);
}
