/* The treemap's layout. */
#include "commands/report/html/squarify.h"
#include "support/scratch.h"

#include <math.h>

static double overlap(double a, double a_length, double b, double b_length)
{
    return fmax(0, fmin(a + a_length, b + b_length) - fmax(a, b));
}

static double shared_area(mw_box a, mw_box b)
{
    return overlap(a.x, a.width, b.x, b.width) * overlap(a.y, a.height, b.y, b.height);
}

static void equal_weights_make_squares(MW_UNUSED void **state)
{
    const double weights[] = {5, 5, 5, 5, 5, 5};
    mw_box boxes[MW_COUNT(weights)];
    mw_squarify(boxes, weights, MW_COUNT(weights), (mw_box){0, 0, 30, 20});
    for (size_t i = 0; i < MW_COUNT(boxes); i++)
        assert_true(fabs(boxes[i].width - 10) < 1e-9 && fabs(boxes[i].height - 10) < 1e-9);
}

static void boxes_tile_the_space_in_proportion(MW_UNUSED void **state)
{
    const mw_box spaces[] = {{3, 7, 600, 220}, {0, 0, 0.5, 220}, {9, 0, 600, 0.01}};
    double weights[200];
    mw_box boxes[MW_COUNT(weights)];
    double sum = 0;
    for (size_t i = 0; i < MW_COUNT(weights); i++) {
        weights[i] = ceil(1e5 / (double)((i + 1) * (i + 1)));
        sum += weights[i];
    }
    for (const mw_box *space = spaces; space < spaces + MW_COUNT(spaces); space++) {
        mw_squarify(boxes, weights, MW_COUNT(weights), *space);
        for (size_t i = 0; i < MW_COUNT(boxes); i++) {
            double due = space->width * space->height * weights[i] / sum;
            assert_true(fabs(boxes[i].width * boxes[i].height / due - 1) < 1e-6);
            assert_true(fabs(shared_area(boxes[i], *space) / due - 1) < 1e-6);
            for (size_t k = 0; k < i; k++)
                assert_true(shared_area(boxes[i], boxes[k]) < 1e-6 * due);
        }
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(equal_weights_make_squares),
        cmocka_unit_test(boxes_tile_the_space_in_proportion),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
