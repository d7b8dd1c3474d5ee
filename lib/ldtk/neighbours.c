/* Which levels touch, which a project states for games, and which a new size changes. */
#include "base/escape.h"
#include "ldtk/level.h"

/* LDtk's word for where `other` lies, if it is a neighbour that overlaps, or else one that touches.
 */
static const char *direction(const tl_ldtk_entry *own, const tl_ldtk_entry *other, bool overlapping)
{
    static const char *const sides[3][3] = {{"nw", "n", "ne"}, {"w", "o", "e"}, {"sw", "s", "se"}};
    const tl_box a = own->box;
    const tl_box b = other->box;
    const int across = 1 + (b.left >= a.right) - (b.right <= a.left);
    const int down = 1 + (b.top >= a.bottom) - (b.bottom <= a.top);
    const int64_t deeper = other->depth - own->depth;
    if (own == other || own->world != other->world || overlapping != (across == 1 && down == 1) ||
        b.left > a.right || b.right < a.left || b.top > a.bottom || b.bottom < a.top)
        return NULL;
    if (!deeper)
        return sides[down][across];
    return !overlapping || llabs(deeper) > 1 ? NULL : deeper > 0 ? ">" : "<";
}

static const char *any_direction(const tl_ldtk_entry *own, const tl_ldtk_entry *other)
{
    const char *found = direction(own, other, true);
    return found ? found : direction(own, other, false);
}

static bool list_neighbours(tl_context *ctx, tl_ldtk_project *p, tl_ldtk_entry *entry)
{
    tl_output *out = tl_output_memory(ctx);
    if (!out)
        return false;
    bool any = false;
    for (int overlapping = 1; overlapping >= 0; overlapping--) {
        for (size_t i = 0; i < TL_ITEMS(p->entries, tl_world_entry); i++) {
            const tl_ldtk_entry *other = tl_ldtk_entry_at(p, i);
            const char *word = direction(entry, other, overlapping);
            if (!word)
                continue;
            tl_puts(out, any ? ", { \"levelIid\": " : "[ { \"levelIid\": ");
            tl_put_quoted(out, tl_json_text(other->node, "iid", ""));
            tl_printf(out, ", \"dir\": \"%s\" }", word);
            any = true;
        }
    }
    tl_puts(out, any ? " ]" : "[]");
    return (entry->neighbours = tl_output_text(out, &p->pool)) != NULL;
}

bool tl_ldtk_follow_size(tl_context *ctx, tl_ldtk_project *p, tl_ldtk_entry *entry, int64_t width,
                         int64_t height)
{
    const tl_ldtk_entry before = *entry;
    entry->box.right = entry->box.left + width;
    entry->box.bottom = entry->box.top + height;
    if (!entry->node || tl_after(tl_json_text(entry->world, "worldLayout", "Linear"), "Linear"))
        return true;
    bool changed = false;
    for (size_t i = 0; i < TL_ITEMS(p->entries, tl_world_entry); i++) {
        tl_ldtk_entry *other = tl_ldtk_entry_at(p, i);
        if (other == entry || any_direction(&before, other) == any_direction(entry, other))
            continue;
        if (!list_neighbours(ctx, p, other))
            return false;
        changed = true;
    }
    return !changed || list_neighbours(ctx, p, entry);
}
