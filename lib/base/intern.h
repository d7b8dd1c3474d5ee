/* A set of equally long keys, numbered in order of arrival. */
#pragma once
#include "base/base.h"

/* Start from {.key_size = N}. Keys are compared as bytes, padding included. */
typedef struct {
    size_t key_size;
    uint32_t count;
    tl_buffer keys;
    uint64_t *slots;
    size_t slot_count;
} tl_intern;

/* Gives the key's number, which equals the earlier `count` if it is new. */
bool tl_intern_add(tl_context *ctx, tl_intern *set, const void *key, uint32_t *number);
/* Gives the number of a key that is there, and else false. */
bool tl_intern_find(const tl_intern *set, const void *key, uint32_t *number);
void tl_intern_clear(tl_intern *set);
void tl_intern_free(tl_intern *set);

static inline const void *tl_intern_key(const tl_intern *set, uint32_t number)
{
    return (const char *)set->keys.data + number * set->key_size;
}

uint64_t tl_hash(const void *bytes, size_t size, uint64_t seed);
/* A hash so long that different contents never share one in practice. */
void tl_fingerprint(const uint8_t *bytes, size_t size, uint64_t fingerprint[2]);
