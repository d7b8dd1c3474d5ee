/* Giving references to objects other ids. */
#include "map/references.h"

bool tl_renumber_references(tl_context *ctx, tl_pool *pool, tl_properties *list,
                            tl_renumberer *renumber, void *user)
{
    tl_property *copy = NULL;
    for (size_t i = 0; i < list->count; i++) {
        const tl_property *old = &list->items[i];
        tl_property p = *old;
        tl_properties members = tl_members(old);
        if ((p.number != 0 && tl_is_reference(&p) && !renumber(user, &p)) ||
            !tl_renumber_references(ctx, pool, &members, renumber, user))
            return false;
        p.members = members.items;
        if (p.number == old->number && p.members == old->members)
            continue;
        if (!copy && !(copy = TL_POOL_DUP(ctx, pool, list->items, list->count)))
            return false;
        copy[i] = p;
    }
    list->items = copy ? copy : list->items;
    return true;
}
