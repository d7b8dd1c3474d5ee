/* The regular expressions of a world, which are Perl's. POSIX's have no lazy repetition, choose
 * otherwise among matches, and have no bound on their cost. */
#pragma once
#include "base/text.h"

enum { TL_LONGEST_PATTERN = 1000, TL_PATTERN_GROUPS = 2 };

typedef struct tl_pattern_node tl_pattern_node;

/* Fails at `place` if the text has syntax that is not known here, or not two capturing groups. */
const tl_pattern_node *tl_pattern_parse(tl_context *ctx, tl_pool *pool, tl_place place,
                                        const char *text);

typedef struct {
    const char *start, *end; /* NULL if the group took no part */
} tl_capture;

typedef enum { TL_NO_MATCH, TL_MATCH, TL_MATCH_TOO_COSTLY } tl_match_result;

/* Finds the first match anywhere in a file's name. */
tl_match_result tl_pattern_match(const tl_pattern_node *pattern, const char *name,
                                 tl_capture captures[TL_PATTERN_GROUPS]);
