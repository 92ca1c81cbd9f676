/* Printing reports and errors, and asking questions. */
#include "session.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

static bool is_set(const char *variable)
{
    const char *value = variable_value(variable);
    return value && *value;
}

static bool takes_escapes(FILE *stream)
{
    const char *term = variable_value("TERM");
    return is_ansi_terminal(stream) && !(term && strcmp(term, "dumb") == 0);
}

static uint32_t width_of(FILE *stream)
{
    uint32_t width = terminal_width(stream);
    if (width > 0)
        return width;
    const char *columns = variable_value("COLUMNS");
    return columns ? (uint16_t)strtoul(columns, NULL, 10) : 0;
}

static mcpw_format chosen_format(const arguments *args)
{
    static const char *const names[] = {
        [MCPW_FORMAT_TEXT] = "text",         [MCPW_FORMAT_JSON] = "json",
        [MCPW_FORMAT_MARKDOWN] = "markdown", [MCPW_FORMAT_SARIF] = "sarif",
        [MCPW_FORMAT_GITHUB] = "github",     [MCPW_FORMAT_HTML] = "html",
    };
    mcpw_format format = MCPW_FORMAT_TEXT;
    for (const argument *arg = args->given; arg->option; arg++) {
        if (arg->option == &opt_json)
            format = MCPW_FORMAT_JSON;
        for (size_t i = 0; i < sizeof names / sizeof *names; i++)
            if (strcmp(arg->option->name, "format") == 0 && strcmp(arg->value, names[i]) == 0)
                format = (mcpw_format)i;
    }
    return format;
}

mcpw_render_options render_options(const session *self, FILE *stream)
{
    return (mcpw_render_options){
        .size = sizeof(mcpw_render_options),
        .ctx = self->ctx,
        .format = stream == stdout ? chosen_format(&self->args) : MCPW_FORMAT_TEXT,
        .width = width_of(stream),
        .color = takes_escapes(stream) && !is_set("NO_COLOR"),
        .verbose = arg_given(&self->args, &opt_verbose),
    };
}

int print_report(session *self, mcpw_status rendered)
{
    if (rendered != MCPW_OK)
        return EXIT_FAILED;
    bool written = fputs(self->report, stdout) != EOF && fflush(stdout) == 0;
    const char *reason = strerror(errno);
    mcpw_free(self->report);
    self->report = NULL;
    return written ? EXIT_OK : fail_with(self, "cannot write the report", reason);
}

int print_text(const session *self, const char *text, size_t len)
{
    fwrite(text, 1, len, stdout);
    if (len > 0 && text[len - 1] != '\n')
        putchar('\n');
    bool written = fflush(stdout) == 0 && !ferror(stdout);
    return written ? EXIT_OK : fail_with(self, "cannot write the result", strerror(errno));
}

void print_error(const session *self, const mcpw_error *error)
{
    mcpw_render_options options = render_options(self, stderr);
    char *text = NULL;
    (void)mcpw_error_render(&text, error, &options, NULL);
    fprintf(stderr, "mcpw: %s", text ? text : "out of memory\n");
    mcpw_free(text);
}

int fail_with(const session *self, const char *message, const char *hint)
{
    print_error(self, &(mcpw_error){.message = message, .hint = hint});
    return EXIT_FAILED;
}

bool is_interactive(void)
{
    return is_terminal(stdin) && is_terminal(stderr);
}

bool ask_yes_no(const char *question)
{
    fprintf(stderr, "%s [y/N] ", question);
    fflush(NULL);
    /* The whole line is read, so that none of it can answer the next question. */
    char answer[sizeof "yes" + 1] = "";
    size_t len = 0;
    for (int c; (c = getchar()) != '\n';) {
        if (c == EOF)
            return false;
        if (c != '\r' && len < sizeof answer - 1)
            answer[len++] = (char)c;
    }
    return strcasecmp(answer, "y") == 0 || strcasecmp(answer, "yes") == 0;
}

void show_progress(void *data, size_t done, size_t total, const char *waiting_for)
{
    (void)data;
    if (!takes_escapes(stderr))
        return;
    /* Wrapping is off meanwhile, so that a long name cannot leave a line behind. */
    if (waiting_for)
        fprintf(stderr, "\r\033[K\033[?7l%zu of %zu servers done, waiting for %s\033[?7h", done,
                total, waiting_for);
    else
        fputs("\r\033[K", stderr);
}
