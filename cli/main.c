/* mcpw: the command line of libmcpw. All logic is in the library. */
#include "session.h"

static int expand_operands(session *self)
{
    arguments *args = &self->args;
    const char **files = expand_wildcards(args->operands);
    if (!files)
        return fail_with(self, "out of memory", NULL);
    args->operands = files;
    while (files[args->operand_count])
        args->operand_count++;
    return EXIT_OK;
}

static void print_notice(void *data, mcpw_log_level level, const char *message)
{
    (void)data;
    (void)level;
    fprintf(stderr, "mcpw: %s\n", message);
}

static int run(session *self)
{
    const arguments *args = &self->args;
    if (args->command->takes_files)
        TRY(expand_operands(self));
    const mcpw_context_options machine = {
        .size = sizeof machine,
        .platform = (mcpw_platform)arg_number(args, &opt_platform),
        .on_log = print_notice,
        .log_level = MCPW_LOG_NOTICE,
    };
    if (arg_given(args, &opt_version))
        printf("mcpw %s\n", mcpw_version());
    else if (arg_given(args, &opt_help) && args->command_named)
        print_help(args->command);
    else if (arg_given(args, &opt_help))
        print_overview();
    else if (mcpw_context_new(&self->ctx, &machine, &self->error) == MCPW_OK)
        return args->command->run(self);
    return self->error || fflush(stdout) != 0 ? EXIT_FAILED : EXIT_OK;
}

int main(int argc, char **argv)
{
    session self = {0};
    int status = arguments_parse(&self.args, argc, (const char *const *)argv);
    if (status == EXIT_OK)
        status = run(&self);
    obey_signals();
    if (self.error)
        print_error(&self, self.error);
    if (self.ctx)
        mcpw_caches_prune(self.ctx);
    mcpw_error_free(self.error);
    mcpw_config_free(self.config);
    mcpw_tokenizer_free(self.tokenizer);
    mcpw_context_free(self.ctx);
    arguments_cleanup(&self.args);
    return status;
}
