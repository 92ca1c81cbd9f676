/* Lays rows of boxes along the shorter side of the space that is left. */
#include "commands/report/html/squarify.h"

#include <math.h>
#include <stdbool.h>

/* Returns how many weights make the row with the squarest boxes, and their total in `sum`. */
static size_t best_row(double *sum, const double *weights, size_t count, double side_squared)
{
    double best = INFINITY;
    double least = INFINITY;
    double most = 0;
    size_t taken = 0;
    for (*sum = 0; taken < count; taken++) {
        double longer = *sum + weights[taken];
        double thickness_squared = longer * longer / side_squared;
        least = fmin(least, weights[taken]);
        most = fmax(most, weights[taken]);
        double worst = fmax(most / thickness_squared, thickness_squared / least);
        if (taken > 0 && worst > best)
            break;
        best = worst;
        *sum = longer;
    }
    return taken;
}

void mw_squarify(mw_box *boxes, const double *weights, size_t count, mw_box space)
{
    double left = 0;
    for (size_t i = 0; i < count; i++)
        left += weights[i];
    for (size_t next = 0; next < count;) {
        bool upright = space.width >= space.height;
        double aspect = upright ? space.height / space.width : space.width / space.height;
        double sum = 0;
        size_t end = next + best_row(&sum, weights + next, count - next, left * aspect);
        double share = end == count ? 1 : sum / left;
        mw_box row = space;
        if (upright) {
            row.width *= share;
            space.x += row.width;
            space.width -= row.width;
        } else {
            row.height *= share;
            space.y += row.height;
            space.height -= row.height;
        }
        for (double done = 0; next < end; next++) {
            double part = weights[next] / sum;
            boxes[next] =
                upright ? (mw_box){row.x, row.y + done * row.height, row.width, part * row.height}
                        : (mw_box){row.x + done * row.width, row.y, part * row.width, row.height};
            done += part;
        }
        left -= sum;
    }
}
