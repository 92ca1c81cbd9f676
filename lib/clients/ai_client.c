/* The list of AI clients, and what is asked of all of them together. */
#include "clients/ai_client.h"

#include "clients/registry.h"

const mw_ai_client *const mw_ai_clients[] = {MW_KNOWN_CLIENTS NULL};

const char *mcpw_dialect_name(size_t index)
{
    return index < MW_COUNT(mw_ai_clients) - 1 ? mw_ai_clients[index]->id : NULL;
}

const mw_ai_client *mw_ai_client_of(const char *id)
{
    mw_each_ai_client(client)
        if (mw_equal(client->id, id))
            return client;
    return &mw_generic_client;
}

const mw_ai_client *mw_ai_client_named(const char *name)
{
    mw_each_ai_client(client)
        if (name && mw_equal(client->initialize_name, name))
            return client;
    return &mw_generic_client;
}

const mw_dialect *mw_dialect_find(const char *name)
{
    const mw_ai_client *client = mw_ai_client_of(name);
    return mw_equal(client->id, name) ? &client->config : NULL;
}

const mw_transport_type *mw_dialect_type(const mw_dialect *dialect, const char *name)
{
    for (const mw_transport_type *type = dialect->types; type && type->name; type++)
        if (mw_equal(type->name, name))
            return type;
    return NULL;
}

bool mw_is_session_variable(const char *pair)
{
    mw_each_ai_client(client)
        for (const char *const *glob = client->session_variables; glob && *glob; glob++)
            if (mw_glob_match(*glob, pair))
                return true;
    return false;
}

bool mw_is_plugin_variable(mw_str name)
{
    mw_each_ai_client(client)
        if (client->config.plugin_variables &&
            mw_starts_with(name, client->config.plugin_variables))
            return true;
    return false;
}
