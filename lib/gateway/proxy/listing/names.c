/*
 * The names of tools and prompts in front of several servers. A name depends only on its own server
 * and on what the others are called, so it stays the same whichever of them have started.
 */
#include "gateway/proxy/listing/listing.h"

void mw_listing_add_labels(mw_listing *listing)
{
    mw_arena *arena = &listing->arena;
    mw_strings usual = {0};
    for (size_t i = 0; i < listing->server_count; i++)
        mw_push(arena, &usual, mw_server_label(arena, listing->servers[i]->name));
    for (size_t i = 0; i < usual.count; i++) {
        const char *name = listing->servers[i]->name;
        bool is_shared = false;
        for (size_t k = 0; k < usual.count; k++)
            is_shared |= k != i && mw_equal(usual.items[k], usual.items[i]);
        bool gives_way = is_shared && !mw_equal(name, usual.items[i]);
        mw_push(arena, &listing->labels,
                gives_way ? mw_hashed_server_label(arena, name) : usual.items[i]);
    }
}

const char *mw_listing_label(const mw_listing *listing, const mw_listed_server *server)
{
    for (size_t i = 0; i < listing->labels.count; i++)
        if (listing->servers[i] == server)
            return listing->labels.items[i];
    return server->name;
}

const char *mw_listing_prefix(const mw_listing *listing, mw_arena *arena,
                              const mw_listed_server *server)
{
    return listing->server_count > 1
               ? mw_format(arena, "%s" MW_NAME_SEPARATOR, mw_listing_label(listing, server))
               : "";
}

const char *mw_listing_server_note(const mw_listing *listing, mw_arena *arena,
                                   const mw_listed_server *server)
{
    bool is_hashed =
        listing->server_count > 1 &&
        mw_equal(mw_listing_label(listing, server), mw_hashed_server_label(arena, server->name));
    return is_hashed ? mw_format(arena, "[%s] ", server->name) : "";
}

const mw_listed_server *mw_listing_owner(const mw_listing *listing, const char *name)
{
    const mw_listed_server *owner = NULL;
    size_t longest = 0;
    for (size_t i = 0; i < listing->labels.count; i++) {
        const char *label = listing->labels.items[i];
        size_t length = strlen(label);
        if (length >= longest && mw_starts_with(mw_cstr(name), label) &&
            mw_starts_with(mw_cstr(name + length), MW_NAME_SEPARATOR)) {
            owner = listing->servers[i];
            longest = length;
        }
    }
    return owner;
}

const char *mw_listing_name(const mw_listing *listing, mw_arena *arena,
                            const mw_listed_server *server, const char *own_name)
{
    if (listing->server_count <= 1)
        return own_name;
    const char *label = mw_listing_label(listing, server);
    const char *name = mw_proxied_tool_name(arena, label, server->name, own_name);
    return mw_listing_owner(listing, name) == server
               ? name
               : mw_hashed_tool_name(arena, label, server->name, own_name);
}
