/* Numbering keys through an open hash table. */
#include "base/intern.h"
#define XXH_INLINE_ALL /* which spares every tool the loading of a library */
#include <xxhash.h>

uint64_t tl_hash(const void *bytes, size_t size, uint64_t seed)
{
    return XXH3_64bits_withSeed(bytes, size, seed);
}

void tl_fingerprint(const uint8_t *bytes, size_t size, uint64_t fingerprint[2])
{
    XXH128_hash_t hash = XXH3_128bits(bytes, size);
    fingerprint[0] = hash.low64;
    fingerprint[1] = hash.high64;
}

/* A slot holds a key's number plus one, under the upper half of its hash, which spares nearly all
 * comparisons with other keys, and all hashing when the table grows. */
static inline __attribute__((always_inline)) uint64_t *
find_sized(const tl_intern *set, const void *key, size_t size, uint64_t *tag)
{
    size_t mask = set->slot_count - 1;
    *tag = XXH3_64bits(key, size) >> 32;
    size_t at = *tag & mask;
    while (set->slots[at] &&
           (set->slots[at] >> 32 != *tag ||
            memcmp(tl_intern_key(set, (uint32_t)set->slots[at] - 1), key, size) != 0))
        at = (at + 1) & mask;
    return &set->slots[at];
}

/* A look's size is spelt out, so that hashing and comparing one take no calls. */
__attribute__((flatten)) static uint64_t *find_slot(const tl_intern *set, const void *key,
                                                    uint64_t *tag)
{
    enum { LOOK_BYTES = 24 };
    return set->key_size == LOOK_BYTES ? find_sized(set, key, LOOK_BYTES, tag)
                                       : find_sized(set, key, set->key_size, tag);
}

static bool double_slots(tl_context *ctx, tl_intern *set)
{
    size_t count = set->slot_count ? 2 * set->slot_count : 256;
    uint64_t *slots = tl_alloc(ctx, count, sizeof *slots);
    if (!slots)
        return false;
    for (size_t i = 0; i < set->slot_count; i++) {
        size_t at = set->slots[i] >> 32 & (count - 1);
        while (set->slots[i] && slots[at])
            at = (at + 1) & (count - 1);
        if (set->slots[i])
            slots[at] = set->slots[i];
    }
    free(set->slots);
    set->slots = slots;
    set->slot_count = count;
    return true;
}

bool tl_intern_add(tl_context *ctx, tl_intern *set, const void *key, uint32_t *number)
{
    if (set->count >= set->slot_count / 2 && !double_slots(ctx, set))
        return false;
    uint64_t tag = 0;
    uint64_t *slot = find_slot(set, key, &tag);
    if (!*slot) {
        if (!tl_buffer_add(ctx, &set->keys, key, set->key_size))
            return false;
        *slot = tag << 32 | ++set->count;
    }
    *number = (uint32_t)*slot - 1;
    return true;
}

bool tl_intern_find(const tl_intern *set, const void *key, uint32_t *number)
{
    uint64_t tag = 0;
    uint32_t found = set->count ? (uint32_t)*find_slot(set, key, &tag) : 0;
    *number = found - 1;
    return found != 0;
}

void tl_intern_clear(tl_intern *set)
{
    if (set->slots)
        memset(set->slots, 0, set->slot_count * sizeof *set->slots);
    set->count = 0;
    set->keys.size = 0;
}

void tl_intern_free(tl_intern *set)
{
    tl_buffer_free(&set->keys);
    free(set->slots);
    *set = (tl_intern){.key_size = set->key_size};
}
