/* A client and a server that talk over a transport of our own, with the library's log on stderr. */
#include <mcpw/mcpw.h>
#include <stdio.h>

/* A real program would write to its WebSocket here, and feed the answers in as they arrive. */
static bool send_to(void *other_end, const char *json, size_t len)
{
    return mcpw_channel_receive(*(mcpw_channel **)other_end, json, len, NULL) == MCPW_OK;
}

static void print_log(void *data, mcpw_log_level level, const char *message)
{
    fprintf(data, "[%d] %s\n", (int)level, message);
}

static void greet(void *data, mcpw_request *request)
{
    mcpw_request_reply_text(request, data, false);
}

int main(void)
{
    mcpw_error *error = NULL;
    mcpw_context *ctx = NULL;
    mcpw_loop *loop = NULL;
    mcpw_server *server = NULL;
    mcpw_client *client = NULL;
    mcpw_channel *server_end = NULL;
    mcpw_endpoint endpoint = {.size = sizeof endpoint};
    char *result = NULL;

    char greeting[] = "hello";
    mcpw_tool_spec tool = {
        .size = sizeof tool, .name = "greet", .on_call = greet, .data = greeting};
    mcpw_context_options logging = {.size = sizeof logging,
                                    .on_log = print_log,
                                    .log_data = stderr,
                                    .log_level = MCPW_LOG_DEBUG};
    mcpw_channel_options to_server = {
        .size = sizeof to_server, .send = send_to, .data = &server_end};
    mcpw_channel_options to_client = {
        .size = sizeof to_client, .send = send_to, .data = &endpoint.channel};

    bool failed = mcpw_context_new(&ctx, &logging, &error) || mcpw_loop_new(&loop, ctx, &error) ||
                  mcpw_channel_new(&server_end, &to_client, &error) ||
                  mcpw_channel_new(&endpoint.channel, &to_server, &error) ||
                  mcpw_server_new(&server, loop, NULL, &error) ||
                  mcpw_server_add_tool(server, &tool, &error) ||
                  mcpw_server_start_channel(server, server_end, &error) ||
                  mcpw_client_open(&client, loop, &endpoint, NULL, &error) ||
                  mcpw_client_call_tool(client, "greet", "{}", &result, &error);
    fprintf(failed ? stderr : stdout, "%s\n", failed ? error->message : result);

    mcpw_free(result);
    mcpw_error_free(error);
    mcpw_client_free(client);
    mcpw_server_free(server);
    mcpw_channel_free(endpoint.channel);
    mcpw_channel_free(server_end);
    mcpw_loop_free(loop);
    mcpw_context_free(ctx);
    return failed;
}
