/* Numbering keys through an open hash table. */
#include "base/intern.h"
#include <xxhash.h>

static inline uint64_t stir(uint64_t hash, uint64_t word)
{
    hash = (hash ^ word) * 0x9E3779B97F4A7C15U;
    return hash ^ hash >> 29;
}

uint64_t tl_hash(const void *bytes, size_t size, uint64_t seed)
{
    const uint8_t *at = bytes;
    uint64_t word = 0;
    for (; size >= 8; at += 8, size -= 8) {
        memcpy(&word, at, 8);
        seed = stir(seed, word);
    }
    for (word = 0; size; size--)
        word = word << 8 | *at++;
    return stir(stir(seed, word), 0);
}

void tl_fingerprint(const uint8_t *bytes, size_t size, uint64_t fingerprint[2])
{
    XXH128_hash_t hash = XXH3_128bits(bytes, size);
    fingerprint[0] = hash.low64;
    fingerprint[1] = hash.high64;
}

static uint32_t *find_slot(const tl_intern *set, const void *key)
{
    size_t mask = set->slot_count - 1;
    size_t at = tl_hash(key, set->key_size, 0) & mask;
    while (set->slots[at] &&
           memcmp(tl_intern_key(set, set->slots[at] - 1), key, set->key_size) != 0)
        at = (at + 1) & mask;
    return &set->slots[at];
}

static bool double_slots(tl_context *ctx, tl_intern *set)
{
    size_t count = set->slot_count ? 2 * set->slot_count : 256;
    uint32_t *slots = tl_alloc(ctx, count, sizeof *slots);
    if (!slots)
        return false;
    free(set->slots);
    set->slots = slots;
    set->slot_count = count;
    for (uint32_t i = 0; i < set->count; i++) {
        size_t at = tl_hash(tl_intern_key(set, i), set->key_size, 0) & (count - 1);
        while (slots[at])
            at = (at + 1) & (count - 1);
        slots[at] = i + 1;
    }
    return true;
}

bool tl_intern_add(tl_context *ctx, tl_intern *set, const void *key, uint32_t *number)
{
    if (set->count >= set->slot_count / 2 && !double_slots(ctx, set))
        return false;
    uint32_t *slot = find_slot(set, key);
    if (!*slot) {
        if (!tl_buffer_add(ctx, &set->keys, key, set->key_size))
            return false;
        *slot = ++set->count;
    }
    *number = *slot - 1;
    return true;
}

bool tl_intern_find(const tl_intern *set, const void *key, uint32_t *number)
{
    uint32_t found = set->count ? *find_slot(set, key) : 0;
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
