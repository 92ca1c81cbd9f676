/* Checks the members of a tool, as clients do before they accept a list. */
#include "commands/lint/internal.h"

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

static const struct {
    const char *path;
    mw_kind kind;
    bool required;
} fields[] = {
    {"name", MW_STRING, true},
    {"inputSchema", MW_OBJECT, true},
    {"outputSchema", MW_OBJECT, false},
    {"title", MW_STRING, false},
    {"description", MW_STRING, false},
    {"icons", MW_ARRAY, false},
    {"execution", MW_OBJECT, false},
    {"_meta", MW_OBJECT, false},
    {"annotations", MW_OBJECT, false},
    {"annotations.title", MW_STRING, false},
    {"annotations.readOnlyHint", MW_BOOL, false},
    {"annotations.destructiveHint", MW_BOOL, false},
    {"annotations.idempotentHint", MW_BOOL, false},
    {"annotations.openWorldHint", MW_BOOL, false},
};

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
    for (size_t i = 0; i < MW_COUNT(fields); i++) {
        const mw_node *value = mw_get_path(tool, fields[i].path);
        if (!value && fields[i].required)
            mw_flag(self, &missing_field, NULL, "`%s` is missing", fields[i].path);
        else if (value && value->kind != fields[i].kind)
            mw_flag(self, fields[i].required ? &missing_field : &wrong_field, NULL,
                    "`%s` has the wrong type, being %s and not %s", fields[i].path,
                    mw_kind_name(value), mw_kind_name(&(mw_node){.kind = fields[i].kind}));
    }
    check_root(self, mw_get(tool, "inputSchema"));
    check_root(self, mw_get(tool, "outputSchema"));
}

void mw_lint_description(mw_inspection *self)
{
    if (mw_trim(mw_string_bytes(mw_get(self->tool.node, "description"))).len == 0)
        mw_flag(self, &no_description, NULL, "the description is missing or empty");
}
