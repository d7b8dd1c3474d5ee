/* What the library's tests share: cmocka, seeded chance, a scratch folder and random tilesets. */
#ifndef TESTS_SUPPORT_H
#define TESTS_SUPPORT_H

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include "base/base.h"
#include <cmocka.h>
#include <tileloom/tileloom.h>

/* Ends the test with the context's error unless `ok`. */
#define must(ctx, ok) ((ok) ? (void)0 : fail_with(ctx, __FILE__, __LINE__))
_Noreturn void fail_with(const tl_context *ctx, const char *file, int line);

/* A number below `limit`, from a seed that it moves on. */
uint32_t draw(uint32_t *seed, uint32_t limit);

/* Group fixtures: the tests run in a new, empty working directory. */
int enter_scratch(void **state);
int leave_scratch(void **state);

void write_text(const char *path, const char *text);
void write_noise(const char *path, uint32_t width, uint32_t height, uint32_t *seed, bool opaque);

/* Ground codes 1 to 4 with tied heights, lopsided masks and a variant, and code 1 on layer 2. */
tl_tileset *random_tileset(tl_context *ctx, uint32_t width, uint32_t height, uint32_t seed,
                           bool opaque);
/* Two layers for such a tileset, with code 0 on the ground too if `holes`. */
tl_map *random_map(tl_context *ctx, uint32_t width, uint32_t height, uint32_t seed, bool holes);

#endif
