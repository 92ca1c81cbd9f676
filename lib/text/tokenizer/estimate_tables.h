/* What the build tool writes for the estimates, from the tokens of cl100k_base. */
#pragma once

#include "text/tokenizer/rank_file.h"

#include <stdio.h>

/* The C source of the tables that estimate.h declares. */
void mw_estimate_write_weights(FILE *file, const mw_token_list *tokens);
/* The features of each token and joint as JSON, for scripts/fit_estimates.py. */
void mw_estimate_write_features(FILE *file, const mw_token_list *tokens);
