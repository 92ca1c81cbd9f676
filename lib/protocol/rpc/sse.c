/* The event stream format. See the HTML standard, "Interpreting an event stream". */
#include "protocol/rpc/sse.h"

#include "core/base/unicode.h"
#include "protocol/rpc/transport.h"

void mw_sse_cleanup(mw_sse *sse)
{
    mw_buf_cleanup(&sse->line);
    mw_buf_cleanup(&sse->type);
    mw_buf_cleanup(&sse->data);
    mw_buf_cleanup(&sse->next_id);
    mw_buf_cleanup(&sse->id);
}

void mw_sse_reconnect(mw_sse *sse)
{
    mw_sse next = {.limit = sse->limit, .id = sse->id, .retry_ms = sse->retry_ms};
    sse->id = (mw_buf){0};
    mw_sse_cleanup(sse);
    *sse = next;
}

/* Move input into `sse->line`, and return whether that completed it. It ends in LF, CR or both. */
static bool take_line(mw_sse *sse, mw_str *input)
{
    if (sse->after_cr && *input->ptr == '\n')
        *input = mw_str_skip(*input, 1);
    size_t len = 0;
    while (len < input->len && input->ptr[len] != '\n' && input->ptr[len] != '\r')
        len++;
    mw_buf_add(&sse->line, (mw_str){input->ptr, len});
    bool is_complete = len < input->len;
    sse->after_cr = is_complete && input->ptr[len] == '\r';
    *input = mw_str_skip(*input, len + 1);
    return is_complete;
}

static void read_field(mw_sse *sse, mw_str line)
{
    const char *colon = mw_find(line, MW_STR(":"));
    mw_str name = colon ? mw_str_between(line.ptr, colon) : line;
    mw_str value = mw_str_skip(line, name.len + 1);
    value = mw_str_skip(value, mw_starts_with(value, " "));
    uint64_t delay = 0;
    if (line.len == 0 && sse->next_id.len > 0) {
        mw_buf_resize(&sse->id, 0);
        mw_buf_add(&sse->id, (mw_str){sse->next_id.data, sse->next_id.len - 1});
        mw_buf_resize(&sse->next_id, 0);
    } else if (mw_str_is(name, "id") && !memchr(value.ptr, '\0', value.len)) {
        /* The line end tells an empty id, which clears the last one, from none. */
        mw_buf_resize(&sse->next_id, 0);
        mw_buf_add(&sse->next_id, value);
        mw_buf_putc(&sse->next_id, '\n');
    } else if (mw_str_is(name, "retry") && mw_parse_u64(value, &delay)) {
        sse->retry_ms = (uint32_t)MW_MIN(MW_MAX(delay, 1), UINT32_MAX);
    } else if (mw_str_is(name, "data")) {
        mw_buf_add(&sse->data, value);
        mw_buf_putc(&sse->data, '\n');
    } else if (mw_str_is(name, "event")) {
        mw_buf_resize(&sse->type, 0);
        mw_buf_add(&sse->type, value);
    }
}

static mcpw_status check(const mw_sse *sse, mcpw_error **error)
{
    MW_TRY(mw_buf_status(&sse->line, error));
    MW_TRY(mw_buf_status(&sse->type, error));
    MW_TRY(mw_buf_status(&sse->data, error));
    MW_TRY(mw_buf_status(&sse->next_id, error));
    MW_TRY(mw_buf_status(&sse->id, error));
    if (sse->line.len + sse->data.len > sse->limit)
        return mw_fail_too_large(error, "an event from the server", sse->limit);
    return MCPW_OK;
}

mcpw_status mw_sse_next(mw_sse *sse, mw_str *input, mw_sse_event *event, mcpw_error **error)
{
    *event = (mw_sse_event){0};
    while (input->len > 0) {
        if (sse->has_event) {
            mw_buf_resize(&sse->type, 0);
            mw_buf_resize(&sse->data, 0);
            sse->has_event = false;
        }
        bool is_complete = take_line(sse, input);
        MW_TRY(check(sse, error));
        if (!is_complete)
            break;
        mw_str line = sse->has_begun ? mw_buf_str(&sse->line) : mw_skip_bom(mw_buf_str(&sse->line));
        sse->has_begun = true;
        sse->has_event = line.len == 0;
        read_field(sse, line);
        mw_buf_resize(&sse->line, 0);
        MW_TRY(check(sse, error));
        if (sse->has_event && mw_trim(mw_buf_str(&sse->data)).len > 0) {
            mw_buf_resize(&sse->data, sse->data.len - 1);
            mw_str type = sse->type.len > 0 ? mw_buf_str(&sse->type) : MW_STR("message");
            *event = (mw_sse_event){type, sse->data.data, sse->data.len};
            break;
        }
    }
    return MCPW_OK;
}
