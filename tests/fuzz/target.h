/* The fuzz target, and its helpers. */
#ifndef FUZZ_TARGET_H
#define FUZZ_TARGET_H

#include <stddef.h>
#include <stdint.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

/* A copy of a .tlm or .tlc, for free(), with its checksums made right so that mutations get past
 * them. NULL if it is too short for a header. */
uint8_t *reseal(const uint8_t *data, size_t size);
/* Likewise of a PNG. */
uint8_t *reseal_png(const uint8_t *data, size_t size);

#endif
