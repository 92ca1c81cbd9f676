/* What only C can see of an SQL query: allocations and cancelling. */
#include "core/os/clock.h"
#include "support/scarce.h"
#include "support/scratch.h"
#include "text/result/sql.h"

#include <pthread.h>

static void without_memory_an_answer_is_right_or_absent(void **state)
{
    scratch *box = *state;
    mw_str rows = MW_STR("{\"rows\": [{\"n\": 1, \"a\": {\"b\": 1.5}}, {\"n\": 2, \"a\": {}}]}");
    mw_ref_query query = {.sql = "select sum(n) n, max(a ->> 'b') b from t"};
    bool was_scarce = true;
    for (long nth = 1; was_scarce; nth++) {
        mw_auto(mw_arena) arena = {0};
        mw_excerpt answer;
        scarce_begin(nth);
        mcpw_status status =
            mw_sql_query(&answer, &(mw_meter){.arena = &arena}, box->ctx, rows, &query, 0, NULL);
        was_scarce = scarce_end();
        if (was_scarce && status != MCPW_OK)
            assert_int_equal(status, MCPW_ERR_MEMORY);
        else
            assert_true(status == MCPW_OK && mw_str_is(answer.text, "n\tb\n3\t1.5\n"));
    }
}

static void *cancel_soon(void *ctx)
{
    mw_sleep_ms(100);
    mcpw_context_cancel(ctx);
    return NULL;
}

static void cancelling_stops_an_endless_query(void **state)
{
    scratch *box = *state;
    mw_ref_query query = {
        .sql = "with recursive n(i) as (select 1 union all select 1 from n) select max(i) from n"};
    pthread_t thread;
    assert_int_equal(pthread_create(&thread, NULL, cancel_soon, box->ctx), 0);
    int64_t start = mw_monotonic_ms();
    mw_excerpt answer;
    mcpw_status status = mw_sql_query(&answer, &(mw_meter){.arena = &box->arena}, box->ctx,
                                      MW_STR("[1, 2]"), &query, 0, NULL);
    pthread_join(thread, NULL);
    assert_int_equal(status, MCPW_ERR_CANCELLED);
    /* Its time limit would have stopped it after five seconds. */
    assert_true(mw_monotonic_ms() - start < 5000);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        scratch_test(without_memory_an_answer_is_right_or_absent),
        scratch_test(cancelling_stops_an_endless_query),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
