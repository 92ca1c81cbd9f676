/* Fail each allocation of a call in turn: it gives an error or the right result, and no stray file.
 */
#include "support/scarce.h"
#include "support/scratch.h"

#include "core/os/file.h"
#include "gateway/connect/connect.h"

#include <netinet/in.h>
#include <poll.h>
#include <pthread.h>
#include <sys/socket.h>
#include <unistd.h>

static const char manifest[] =
    "{\"baseUrl\": \"${URL}\", \"headers\": {\"X-Key\": \"${KEY}\"}, \"timeoutMs\": 500,"
    " \"operations\": [{\"name\": \"list\", \"path\": \"/{id}\", \"cacheKey\": [\"id\"],"
    "  \"params\": {\"id\": {\"in\": \"path\", \"type\": \"string\"}},"
    "  \"pagination\": {\"style\": \"link\"}},"
    " {\"name\": \"upload\", \"method\": \"POST\", \"path\": \"/a\", \"body\": \"multipart\","
    "  \"params\": {\"id\": {\"in\": \"cookie\", \"schema\": {\"type\": \"integer\"}},"
    "   \"q\": {\"in\": \"query\", \"type\": \"object\", \"style\": \"deepObject\","
    "    \"default\": {\"a\": [1]}},"
    "   \"tags\": {\"in\": \"body\", \"type\": \"array\", \"default\": [\"a\", {}]},"
    "   \"file\": {\"in\": \"body\", \"file\": true, \"default\": \"text\"}}},"
    " {\"name\": \"save\", \"path\": \"/last\", \"download\": {\"folder\": \"got\"},"
    "  \"params\": {\"id\": {\"in\": \"query\", \"type\": \"string\"}}}]}";

static void *serve(void *data)
{
    struct pollfd listener = {.fd = *(int *)data, .events = POLLIN};
    while (poll(&listener, 1, -1) > 0 && listener.revents == POLLIN) {
        int fd = accept(listener.fd, NULL, NULL);
        char request[2048] = "";
        const char *response = "HTTP/1.0 200 OK\r\nLink: </last>; rel=next\r\n\r\n[1]";
        if (read(fd, request, sizeof request - 1) > 0 && strstr(request, "GET /last"))
            response = "HTTP/1.0 200 OK\r\n\r\n[\"sw0rdfish\"]";
        send(fd, response, strlen(response), MSG_NOSIGNAL);
        /* To close with a body still unread would reset the connection. */
        shutdown(fd, SHUT_WR);
        while (read(fd, request, sizeof request) > 0)
            continue;
        mw_close(&fd);
    }
    return NULL;
}

static mcpw_status call(char **result, scratch *box, const char *params)
{
    const mcpw_endpoint endpoint = {.size = sizeof endpoint, .manifest = "api.json"};
    const mcpw_client_options options = {.size = sizeof options, .timeout_ms = 1000};
    mw_auto(mcpw_loop) *loop = NULL;
    mw_auto(mcpw_client) *client = NULL;
    MW_TRY(mcpw_loop_new(&loop, box->ctx, NULL));
    MW_TRY(mcpw_client_open(&client, loop, &endpoint, &options, NULL));
    return mcpw_client_request(client, "tools/call", params, result, NULL);
}

static void starve(scratch *box, const char *tool, const char *expected)
{
    bool was_reached = true;
    for (long nth = 1; was_reached; nth++) {
        mw_auto(char) *result = NULL;
        /* A new id each time, which the cache does not have. */
        const char *params =
            mw_format(&box->arena, "{\"name\":\"%s\",\"arguments\":{\"id\":\"%ld\"}}", tool, nth);
        scarce_begin(nth);
        mcpw_status status = call(&result, box, params);
        was_reached = scarce_end();
        assert_true(was_reached || status == MCPW_OK);
        if (status != MCPW_OK)
            continue;
        assert_lacks(result, "sw0rdfish");
        if (!was_reached || !strstr(result, "out of memory"))
            assert_contains(result, expected);
    }
}

static void a_call_survives(void **state)
{
    scratch *box = *state;
    int listener = socket(AF_INET, SOCK_STREAM, 0);
    struct sockaddr_in address = {.sin_family = AF_INET, .sin_addr.s_addr = htonl(INADDR_LOOPBACK)};
    socklen_t size = sizeof address;
    pthread_t thread;
    assert_int_equal(bind(listener, (struct sockaddr *)&address, size), 0);
    assert_int_equal(listen(listener, SOMAXCONN), 0);
    assert_int_equal(getsockname(listener, (struct sockaddr *)&address, &size), 0);
    unsigned port = ntohs(address.sin_port);
    assert_int_equal(pthread_create(&thread, NULL, serve, &listener), 0);
    scratch_setenv(box, "URL", mw_format(&box->arena, "http://127.0.0.1:%u", port));
    scratch_setenv(box, "KEY", "sw0rdfish");
    scratch_write(box, "api.json", manifest);

    starve(box, "list", "[1,\\\"***masked-credential***\\\"]");
    starve(box, "upload", "The next is at /last");
    starve(box, "save", "got/last\\\",\\\"bytes\\\":13");
    assert_int_equal(mw_folder_list(&box->arena, scratch_path(box, "got")).count, 1);

    shutdown(listener, SHUT_RDWR);
    pthread_join(thread, NULL);
    mw_close(&listener);
}

int main(void)
{
    const struct CMUnitTest tests[] = {scratch_test(a_call_survives)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
