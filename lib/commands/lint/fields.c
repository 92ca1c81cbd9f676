/* Checks the members of a tool, as clients do before they accept a list. */
#include "commands/lint/internal.h"
#include "protocol/client/forms.h"

static const mw_fault wrong_field = {
    .rule = "invalid-field",
    MW_BY_TYPESCRIPT_SDK,
    .hint = "give it the right type; leave an optional field out, and never send null",
};
static const mw_fault missing_field = {
    .rule = "invalid-field",
    .rejection = "MCP requires it, so clients lose the list",
    .hint =
        "a tool is an object with a `name` and an `inputSchema`, at least {\"type\": \"object\"}",
};
static const mw_fault root_not_object = {
    .rule = "root-not-object",
    MW_BY_TYPESCRIPT_SDK,
    .hint = "write \"type\": \"object\", and put any other value into a property",
};
static const mw_fault boolean_property = {
    .rule = "boolean-schema",
    MW_BY_TYPESCRIPT_SDK,
    .hint = "write {} for true, and leave the property out for false",
};
static const mw_fault no_description = {
    .rule = "no-description",
    MW_BY_PICKY_CLIENTS,
    .hint = "say in a sentence what it does; a model chooses tools by that",
};

static void flag_misfit(void *data, const char *path, const char *problem, bool is_required)
{
    mw_flag(data, is_required ? &missing_field : &wrong_field, NULL, "`%s` %s", path, problem);
}

static void check_root(mw_inspection *self, const mw_node *root)
{
    if (!mw_is(root, MW_OBJECT))
        return;
    const mw_node *type = mw_get(root, "type");
    if (!type)
        mw_flag(self, &root_not_object, root, "the root has no \"type\": \"object\"");
    else if (!mw_equal(mw_string(type), "object"))
        mw_flag(self, &root_not_object, root, "the root's type is %s and not \"object\"",
                mw_quote(self, type->raw));
    mw_each_child(property, mw_get(root, "properties"))
        if (property->kind == MW_BOOL)
            mw_flag(self, &boolean_property, property, "a property's schema is a boolean");
}

void mw_lint_fields(mw_inspection *self)
{
    const mw_node *tool = self->tool.node;
    if (tool->kind != MW_OBJECT) {
        mw_flag(self, &missing_field, NULL, "a tool is %s and not an object", mw_kind_name(tool));
        return;
    }
    mw_form_check(&self->scratch, &mw_tool_form, tool, flag_misfit, self);
    check_root(self, mw_get(tool, "inputSchema"));
    check_root(self, mw_get(tool, "outputSchema"));
}

void mw_lint_description(mw_inspection *self)
{
    if (mw_trim(mw_string_bytes(mw_get(self->tool.node, "description"))).len == 0)
        mw_flag(self, &no_description, NULL, "the description is missing or empty");
}
