/* What the parts of the merge of LDtk's files share. It works on their text, so that it keeps all
 * that it does not know, and the bytes of all that neither side has changed. */
#pragma once
#include "diff/match.h"
#include "ldtk/level.h"
#include <tileloom/diff.h>

typedef struct {
    tl_context *ctx;
    const char *name;
    tl_merge_options *options;
    tl_input inputs[TL_MOST_SIDES];
    tl_json sides[TL_MOST_SIDES]; /* a base that is not there has no root */
    tl_output *out;               /* in memory */
    tl_buffer shared_levels;      /* the tl_span of the iid of each that both sides have changed */
} tl_ldtk_merger;

void tl_ldtk_conflict(tl_ldtk_merger *g, const char *format, ...) TL_PRINTF(2, 3);
/* A conflict over level files, which only the merged project can put right. */
void tl_ldtk_put_off(tl_ldtk_merger *g, const char *project, const char *why);

static inline tl_span tl_ldtk_side(const tl_ldtk_merger *g, int side)
{
    return tl_span_of(&g->sides[side], g->sides[side].root);
}

/* Puts the patched text in the place of `input`, and parses it anew. */
bool tl_ldtk_patch_text(tl_input *input, tl_json *json, tl_patches *patches);

static inline bool tl_ldtk_patch_side(tl_ldtk_merger *g, int side, tl_patches *patches)
{
    return tl_ldtk_patch_text(&g->inputs[side], &g->sides[side], patches);
}

/* Stands for all of a level's entities. */
uint64_t tl_ldtk_print_of_entities(tl_span level);

/* Enlarges the other versions of each level that one side has enlarged, where it is certain how. */
bool tl_ldtk_follow_sizes(tl_ldtk_merger *g);
/* Gives new uids to what theirs has added under one that ours has used for something else. */
bool tl_ldtk_renumber(tl_ldtk_merger *g);
/* Writes the merged text to g->out, with the auto-layer tiles of either side. */
bool tl_ldtk_merge_text(tl_ldtk_merger *g);
/* Brings the instances in the merged text up to date with its definitions, or notes conflicts. */
bool tl_ldtk_follow_definitions(tl_ldtk_merger *g, tl_input *text);
/* Whether a side has changed definitions in a way that the other's levels may have to follow. */
bool tl_ldtk_outdates_levels(const tl_ldtk_merger *g);
/* Notes a conflict for each name or id that stands twice, and each mention that leads nowhere,
 * unless one of the sides has that fault too. */
bool tl_ldtk_check_merged(tl_ldtk_merger *g, tl_span merged);
