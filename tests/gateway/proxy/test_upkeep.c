/* A running proxy keeps its refs young, so that pruning spares them. */
#include "support/scratch.h"

#include "core/os/clock.h"
#include "core/os/file.h"
#include "core/os/presence.h"
#include "core/os/prune.h"
#include "gateway/proxy/upkeep.h"

#define TOO_OLD_S ((int64_t)(MW_REF_DAYS + 1) * 24 * 60 * 60)

static const char *write_ref(scratch *box, const char *name)
{
    return scratch_write(box, scratch_own_path(box, MW_XDG_CACHE, name), "a");
}

static void each_round_renews_our_refs_and_prunes_the_others(void **state)
{
    scratch *box = *state;
    mw_auto(mcpw_loop) *loop = NULL;
    assert_ok(mcpw_loop_new(&loop, box->ctx, NULL));
    mw_upkeep upkeep = {0};
    mw_upkeep_start(&upkeep, loop, box->ctx);
    mw_strings ours = {0};
    mw_push(&box->arena, &ours, write_ref(box, "refs/ours.txt"));
    mw_upkeep_add(&upkeep, &ours);

    for (int round = 0; round < 2; round++) {
        const char *other = write_ref(box, "refs/other.txt");
        scratch_set_age(box, other, TOO_OLD_S);
        scratch_set_age(box, ours.items[0], TOO_OLD_S);
        upkeep.timer.on_due(&upkeep.timer);
        assert_int_equal(mw_file_kind_of(other), MW_FILE_MISSING);
        assert_true(mw_unix_ms() - mw_file_written_ms(ours.items[0]) < 60 * 1000);
        /* The next round must come while the refs still count as in use. */
        int64_t next_s = (upkeep.timer.due_ms - mw_monotonic_ms()) / 1000;
        assert_true(mw_timer_is_set(&upkeep.timer));
        assert_in_range(next_s, 60, MW_CACHE_IN_USE_S / 2);
    }
    mw_upkeep_cleanup(&upkeep);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        scratch_test(each_round_renews_our_refs_and_prunes_the_others),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
