/* Telling equal records among many. */
#pragma once
#include "map/records.h"

/* A fingerprint of all the facts of a record. `scratch` is the caller's, to be used again. */
bool tl_digest_record(tl_context *ctx, tl_buffer *scratch, const tl_record *record,
                      const void *item, uint64_t print[2]);
