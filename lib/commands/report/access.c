/* Reports the outcome of a login or a logout. */
#include "commands/report/page.h"
#include "core/doc/record.h"

static void write_text(mw_page *page, const void *subject)
{
    const mcpw_access *access = subject;
    if (access->signed_in)
        mw_page_line(page, MW_PLAIN, "Signed in to %s through %s.", access->server, access->issuer);
    else if (!access->issuer)
        mw_page_line(page, MW_PLAIN, "You were not signed in to %s.", access->server);
    else
        mw_page_line(page, MW_PLAIN, "Signed out of %s. The tokens are deleted%s.", access->server,
                     access->revoked ? " and revoked" : " here, but the issuer confirmed nothing");
    if (access->signed_in && access->scope)
        mw_page_line(page, MW_DIM, "Scopes: %s", access->scope);
}

static void write_json(mw_page *page, const void *subject)
{
    static const mw_field fields[] = {
        {MW_FIELD("server", TEXT, mcpw_access, server)},
        {MW_FIELD("issuer", TEXT, mcpw_access, issuer)},
        {MW_FIELD("scope", TEXT, mcpw_access, scope)},
        {MW_FIELD("signedIn", BOOL, mcpw_access, signed_in)},
        {MW_FIELD("revoked", BOOL, mcpw_access, revoked)},
        {0},
    };
    mw_value_write(&page->out, mw_record_value(fields, subject));
}

mcpw_status mcpw_access_render(char **out, const mcpw_access *access,
                               const mcpw_render_options *options, mcpw_error **error)
{
    mw_renderers renderers = {.text = write_text, .json = write_json};
    return mw_render(out, access, &renderers, options, error);
}
