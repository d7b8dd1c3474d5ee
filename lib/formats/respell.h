/* Giving a map's text the spelling of the files that it was made from. */
#pragma once
#include "formats/outline.h"
#include <tileloom/output.h>

/* A file, or one part of it: as it is, and as we print the map that we read from it. */
typedef struct {
    tl_outline_span file, print;
} tl_model_text;

enum { TL_MODEL_TEXTS = 2 };

/* Writes `print`, but wherever that equals a model's print, what the model's file has in its
 * place. The first model gives the layout and the line ends; the second may be absent. Nothing here
 * knows what the text means, so read the result back before trusting it. The comments that
 * the second has added to `base`, or taken from it, are added and taken too. */
bool tl_respell(tl_context *ctx, tl_outline_span print, const tl_model_text models[TL_MODEL_TEXTS],
                tl_outline_span base, tl_output *out);

/* True if the first line ends with CR LF. */
bool tl_has_crlf(tl_outline_span text);
/* Writes text with those line ends, or else with LF. */
void tl_put_lines(tl_output *out, const char *at, const char *end, bool crlf);
