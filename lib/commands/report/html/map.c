/* Draws the distinct servers and their tools as a treemap. */
#include "commands/report/html/html.h"
#include "commands/report/html/squarify.h"

/* Tiles stretch with the map. It is wider than this on a desktop, which suits their labels. */
static const mw_box map_space = {.width = 600, .height = 220};

/* These are areas of the map. Smaller tools share a tile, which limits the size of the page. */
enum {
    SMALLEST_TILE = 100,
    SMALLEST_LABEL = 500,
};

typedef mw_list(double) weight_list;

/* Returns NULL if memory ran out. */
static const mw_box *lay_out(mw_page *page, const weight_list *weights, mw_box space)
{
    mw_box *boxes = mw_new_array(&page->arena, mw_box, weights->count + 1);
    if (page->arena.failed)
        return NULL;
    mw_squarify(boxes, weights->items, weights->count, space);
    return boxes;
}

static const char *inset(mw_page *page, mw_box box, mw_box space)
{
    double top = (box.y - space.y) / space.height;
    double left = (box.x - space.x) / space.width;
    return mw_format(&page->arena, "inset:%s %s %s %s", mw_html_length(page, top),
                     mw_html_length(page, 1 - left - box.width / space.width),
                     mw_html_length(page, 1 - top - box.height / space.height),
                     mw_html_length(page, left));
}

static double area(mw_box box)
{
    return box.width * box.height;
}

static bool is_separator(char c)
{
    return mw_is_one_of(c, "_-.");
}

/* Returns the length of the words that start every tool's name, such as "browser_". */
static size_t shared_prefix(const mw_stack_server *server)
{
    if (server->tools.count < 2)
        return 0;
    const char *first = server->tools.items[0].weight->name;
    size_t len = strlen(first);
    mw_each(tool, &server->tools) {
        const char *name = tool->weight->name;
        size_t same = 0;
        while (same < len && name[same] == first[same] && name[same + 1])
            same++;
        len = same;
    }
    while (len > 0 && !is_separator(first[len - 1]))
        len--;
    return len;
}

/* Returns a name as words, which can wrap in a small tile. */
static const char *label_of(mw_page *page, const char *name)
{
    mw_auto(mw_buf) label = {0};
    for (const char *at = name; *at; at++)
        mw_buf_putc(&label, (char)(is_separator(*at) ? ' ' : *at));
    return mw_buf_keep(&page->arena, &label).ptr;
}

/* A tile shows one tool, or several that are too small to draw. */
typedef struct tile {
    const mw_stack_tool *tool;
    int64_t count;
    int64_t tokens;
    bool unused;
} tile;

static void write_tile(mw_page *page, const tile *shown, mw_box box, mw_box space, size_t prefix)
{
    const mw_stack_tool *tool = shown->tool;
    bool is_crowd = shown->count > 1;
    const char *note = is_crowd && !shown->unused ? NULL : mw_stack_tool_note(tool);
    mw_page_html(page, "<div class=\"tool%s%s\" style=\"%s\" title=\"%s: %s%s%s\">",
                 is_crowd ? " merged" : "", shown->unused ? " unused" : "", inset(page, box, space),
                 is_crowd ? mw_page_plural(page, shown->count, "small tool") : tool->weight->name,
                 mw_page_plural(page, shown->tokens, "token"), note ? ", " : "", note ? note : "");
    if (area(box) >= SMALLEST_LABEL)
        mw_page_html(page, "<div><span>%s</span><small>%s</small></div>",
                     is_crowd ? mw_page_plural(page, shown->count, "tool")
                              : label_of(page, tool->weight->name + prefix),
                     mw_page_count(page, shown->tokens));
    mw_page_raw(page, "</div>\n");
}

static void write_tools(mw_page *page, const mw_stack_server *server, mw_box space)
{
    mw_list(tile) tiles = {0};
    tile small_tools[2] = {0}; /* The index is whether they are unused. */
    mw_each(tool, &server->tools) {
        tile own = {tool, 1, tool->weight->tokens, tool->use == MCPW_USE_UNUSED};
        tile *merged = &small_tools[own.unused];
        if (area(space) * mw_share_of(own.tokens, server->weight->tokens) >= SMALLEST_TILE)
            mw_push(&page->arena, &tiles, own);
        else
            *merged = (tile){tool, merged->count + 1, merged->tokens + own.tokens, own.unused};
    }
    for (size_t i = 0; i < MW_COUNT(small_tools); i++)
        if (small_tools[i].tokens > 0)
            mw_push(&page->arena, &tiles, small_tools[i]);
    weight_list weights = {0};
    mw_each(each, &tiles)
        mw_push(&page->arena, &weights, (double)each->tokens);
    const mw_box *boxes = lay_out(page, &weights, space);
    size_t prefix = shared_prefix(server);
    for (size_t i = 0; boxes && i < tiles.count; i++)
        write_tile(page, &tiles.items[i], boxes[i], space, prefix);
}

static void write_server(mw_page *page, const mw_stack_server *server, mw_box box)
{
    const mcpw_server_weight *weight = server->weight;
    const char *unused =
        server->unused.tools > 0
            ? mw_format(&page->arena, ", %s never used", mw_page_count(page, server->unused.tools))
            : "";
    mw_page_html(page,
                 "<a class=\"server %s\" href=\"#%s\" style=\"%s\" "
                 "aria-label=\"%s: %s, %s%s\">",
                 mw_html_color(server), mw_html_id(page, server), inset(page, box, map_space),
                 server->name, mw_page_plural(page, weight->tokens, "token"),
                 mw_page_plural(page, (int64_t)weight->tool_count, "tool"), unused);
    mw_page_html(page,
                 "<div class=\"name\" aria-hidden=\"true\"><b>%s</b><small>%s</small></div>"
                 "<div class=\"tiles\" aria-hidden=\"true\">\n",
                 server->name, mw_page_count(page, weight->tokens));
    write_tools(page, server, box);
    mw_page_raw(page, "</div></a>\n");
}

void mw_html_map(mw_page *page, const mw_stack *stack)
{
    weight_list weights = {0};
    mw_each(server, &stack->distinct)
        if ((*server)->weight->tokens > 0)
            mw_push(&page->arena, &weights, (double)(*server)->weight->tokens);
    const mw_box *boxes = lay_out(page, &weights, map_space);
    if (!boxes || weights.count == 0)
        return;
    mw_page_html(page,
                 "<section id=\"map\"><div class=\"heading\"><h2>What the tools weigh</h2>"
                 "<p>Each server is drawn once. Area is tokens of %s.</p>",
                 stack->snapshot->tokenizer);
    if (page->options.usage)
        mw_page_raw(page, "<p class=\"key\"><i></i>Never used in the transcripts read</p>");
    mw_page_raw(page, "</div>\n<div class=\"map\" role=\"group\" aria-label=\"Servers\">\n");
    for (size_t i = 0; i < weights.count; i++)
        write_server(page, stack->distinct.items[i], boxes[i]);
    mw_page_raw(page, "</div></section>\n");
}
