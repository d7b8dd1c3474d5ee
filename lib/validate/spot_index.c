/* Finding a map's objects by name or id, for as many links as there are objects. */
#include "validate/level.h"

/* The first two that have a key. */
typedef struct {
    const tl_level_object *first, *second;
} holders;

static bool make_key(tl_context *ctx, tl_buffer *spare, tl_spot_key by, const char *text,
                     uint32_t id, uint64_t key[2])
{
    spare->size = 0;
    if (!tl_buffer_add(ctx, spare, text, strlen(text) + 1))
        return false;
    for (char *c = spare->data; by == TL_SPOT_NAME && *c; c++)
        *c = (char)(*c >= 'A' && *c <= 'Z' ? *c - 'A' + 'a' : *c);
    tl_fingerprint(spare->data, spare->size, key);
    key[0] ^= (uint64_t)id << 8 | by;
    return true;
}

static bool enter(tl_level *level, tl_buffer *spare, tl_spot_key by, const char *text, uint32_t id,
                  const tl_level_object *spot)
{
    tl_context *ctx = level->validator.ctx;
    uint64_t key[2];
    uint32_t number = 0;
    if (!make_key(ctx, spare, by, text, id, key) ||
        !tl_intern_add(ctx, &level->index, key, &number) ||
        !tl_buffer_pad(ctx, &level->indexed, level->index.count * sizeof(holders)))
        return false;
    holders *known = &TL_ITEM(level->indexed, holders, number);
    if (!known->second)
        *(known->first ? &known->second : &known->first) = spot;
    return true;
}

static bool make_index(tl_level *level, tl_buffer *spare)
{
    bool ok = true;
    for (size_t i = 0; ok && i < level->spot_count; i++) {
        const tl_level_object *spot = &level->spots[i];
        ok = enter(level, spare, TL_SPOT_NAME, spot->name, 0, spot) &&
             (!*spot->uid || enter(level, spare, TL_SPOT_UID, spot->uid, 0, spot)) &&
             (!spot->id || enter(level, spare, TL_SPOT_ID, "", spot->id, spot));
    }
    for (const tl_level_object *s = level->spots; ok && s < level->spots + level->spot_count; s++)
        ok = !s->address || enter(level, spare, TL_SPOT_NAME, s->address, 0, s);
    return ok;
}

bool tl_find_spot(tl_level *level, tl_spot_key by, const char *text, uint32_t id,
                  const tl_level_object *shunned, const tl_level_object **spot)
{
    TL_OWNED(tl_buffer) spare = {0};
    uint64_t key[2];
    uint32_t number = 0;
    *spot = NULL;
    if ((!level->index.count && !make_index(level, &spare)) ||
        !make_key(level->validator.ctx, &spare, by, text, id, key))
        return false;
    if (tl_intern_find(&level->index, key, &number)) {
        const holders known = TL_ITEM(level->indexed, holders, number);
        *spot = known.first == shunned && known.second ? known.second : known.first;
    }
    return true;
}
