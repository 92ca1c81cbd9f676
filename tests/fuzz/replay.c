/* Runs a fuzz target without libFuzzer, on each seed in a folder and on the starts of that seed. */
#include "support/scratch.h"

#include "core/os/file.h"
#include "core/os/path.h"
#include "fuzz/fuzz.h"

/* How many bytes shorter each start is than the last. */
static uint64_t step;

/* With nothing behind it, so that a sanitizer sees any read past its end. */
static void run(mw_str input)
{
    uint8_t *exact = malloc(MW_MAX(input.len, 1));
    require(exact);
    memcpy(exact, input.ptr, input.len);
    LLVMFuzzerTestOneInput(exact, input.len);
    free(exact);
}

static void every_seed_passes(void **state)
{
    const char *folder = *state;
    mw_auto(mw_arena) arena = {0};
    mw_strings names = mw_folder_list(&arena, folder);
    assert_true(names.count > 0);
    mw_each(name, &names) {
        mw_str seed;
        print_message("%s\n", *name);
        assert_ok(
            mw_file_read(&seed, &arena, mw_path_resolve(&arena, folder, *name), 1 << 16, NULL));
        for (size_t len = seed.len % step; len <= seed.len; len += step)
            run((mw_str){seed.ptr, len});
    }
}

int main(int argc, char **argv)
{
    require(argc == 3 && mw_parse_u64(mw_cstr(argv[2]), &step) && step > 0);
    const struct CMUnitTest tests[] = {cmocka_unit_test_prestate(every_seed_passes, argv[1])};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
