/* Lays out the squarified treemap of Bruls, Huizing and van Wijk. */
#pragma once

#include <stddef.h>

typedef struct mw_box {
    double x, y, width, height;
} mw_box;

/*
 * Divide `space` into `count` boxes that are near to squares. Their areas are in the proportion of
 * `weights`, which are positive, and best given in descending order.
 */
void mw_squarify(mw_box *boxes, const double *weights, size_t count, mw_box space);
