/* Reads what the user has written for the model, and finds the tools and servers that it names. */
#include "commands/slim/documents.h"

#include "clients/ai_client.h"
#include "clients/config/paths.h"
#include "core/os/file.h"
#include "core/os/path.h"

enum {
    LARGEST_INSTRUCTIONS = 1 << 20,
    DEEPEST_IMPORT = 5,
};

static void read_document(mw_documents *self, const char *path, int depth);

/* An @ before a path imports that file. */
static void read_imports(mw_documents *self, const char *path, mw_str text, int depth)
{
    mw_arena *scratch = self->arena;
    const char *folder = mw_path_parent(scratch, path);
    const char *end = text.ptr + text.len;
    for (const char *at = text.ptr; folder && (at = mw_find(mw_str_between(at, end), MW_STR("@")));
         at++) {
        /* The byte BF ends a byte order mark. */
        if (at > text.ptr && !mw_is_space(at[-1]) && !mw_is_one_of(at[-1], "(\xbf"))
            continue;
        mw_str name = {at + 1, strcspn(at + 1, " \t\r\n#),;@")};
        name.len -= mw_ends_with(name, ".") || mw_ends_with(name, ":");
        const char *target = mw_str_dup(scratch, name).ptr;
        if (!mw_path_is_on_share(target))
            read_document(self, mw_path_expand(scratch, self->slim->ctx->home, folder, target),
                          depth + 1);
    }
}

static void read_document(mw_documents *self, const char *path, int depth)
{
    mw_arena *scratch = self->arena;
    mw_str text;
    if (depth > DEEPEST_IMPORT || mw_file_kind_of(path) != MW_FILE_REGULAR)
        return;
    mw_str real = mw_cstr(mw_path_real(scratch, path));
    if (mw_map_get(&self->seen, real))
        return;
    mw_map_put(scratch, &self->seen, real, path);
    if (mw_file_read(&text, scratch, path, LARGEST_INSTRUCTIONS, NULL) != MCPW_OK)
        return;
    mw_push(scratch, &self->list, (mw_document){mw_strdup(&self->slim->arena, path), text});
    read_imports(self, path, text, depth);
}

/* Each place is a file, or a folder of them. */
static void read_places(mw_documents *self, const char *const *places, const char *project)
{
    mw_arena *scratch = self->arena;
    for (; places && *places; places++) {
        const char *path = mw_first_path(scratch, self->slim->ctx, MW_WORDS(*places), project);
        if (!path)
            continue;
        read_document(self, path, 0);
        mw_strings files = mw_files_below(scratch, path);
        mw_each(file, &files)
            read_document(self, *file, 0);
    }
}

/* Only Markdown counts, since a skill brings other files, and an agent may be in a config. */
static void read_markdown(mw_documents *self, const char *const *places, const char *project)
{
    for (; places && *places; places++) {
        const char *path = mw_first_path(self->arena, self->slim->ctx, MW_WORDS(*places), project);
        if (!path || mw_map_get(&self->seen, mw_cstr(path)))
            continue;
        mw_map_put(self->arena, &self->seen, mw_cstr(path), path);
        mw_strings files = mw_files_below(self->arena, path);
        mw_each(file, &files)
            if (mw_ends_with(mw_cstr(*file), ".md"))
                read_document(self, *file, 0);
    }
}

static void read_skills(mw_documents *self, const mw_ai_client *client, const char *project)
{
    if (!self->with_skills)
        return;
    read_markdown(self, MW_WORDS("~/.agents/skills", ".agents/skills"), project);
    read_markdown(self, client->instructions.on_demand, project);
    read_markdown(self, client->permissions.agents, project);
}

void mw_documents_read_project(mw_documents *self, const char *folder)
{
    mw_arena *scratch = self->arena;
    const char *root = mw_repository_root(scratch, folder);
    for (; folder && mw_path_within(folder, root) && !mw_map_get(&self->seen, mw_cstr(folder));
         folder = mw_path_parent(scratch, folder)) {
        mw_map_put(scratch, &self->seen, mw_cstr(folder), folder);
        mw_each_ai_client(client) {
            read_places(self, client->instructions.project, folder);
            read_skills(self, client, folder);
        }
    }
}

/* A name such as "search" is also a word, so it counts only where it is marked as a tool's. */
const char *mw_document_naming_tool(mw_documents *self, const char *server, const char *tool)
{
    mw_arena *scratch = self->arena;
    bool is_word = tool[strspn(tool, "abcdefghijklmnopqrstuvwxyz")] == '\0';
    mw_strings spellings = {0};
    mw_push(scratch, &spellings, is_word ? mw_format(scratch, "%s tool", tool) : tool);
    mw_push(scratch, &spellings, mw_format(scratch, "`%s`", tool));
    mw_push(scratch, &spellings, mw_format(scratch, "%s__%s", server, tool));
    mw_push(scratch, &spellings, mw_format(scratch, "%s.%s", server, tool));
    mw_each_ai_client(client)
        if (client->instructions.project && client->model_view.prefix)
            mw_push(scratch, &spellings,
                    mw_presented_name(scratch, &client->model_view, server, NULL, tool));
    mw_each(each, &self->list)
        mw_each(spelling, &spellings)
            if (mw_text_names_tool(each->text, *spelling))
                return each->path;
    return NULL;
}

/* People write "ask Sentry" or "the GitHub server", so any mention counts. */
const char *mw_document_naming_server(mw_documents *self, const char *server)
{
    mw_each(each, &self->list) {
        mw_auto(mw_arena) scratch = MW_CHILD_OF(self->arena);
        if (mw_text_names_tool(mw_str_lower(&scratch, each->text),
                               mw_str_lower(&scratch, mw_cstr(server)).ptr))
            return each->path;
    }
    return NULL;
}

void mw_documents_read(mw_documents *self)
{
    mw_documents_read_project(self, self->slim->ctx->directory);
    mw_each(row, &self->slim->rows)
        if ((*row)->tools && (*row)->entry->workspace)
            mw_documents_read_project(self, (*row)->entry->workspace);
    mw_each_ai_client(client)
        read_places(self, client->instructions.user, NULL);
}
