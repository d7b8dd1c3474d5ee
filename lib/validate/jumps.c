/* Where a player gets to on a map that is seen from the side, and from where it gets back. See
 * SEEN FROM THE SIDE in tileloom-ini(5).
 *
 * Jumps are not tried one by one. Each cell keeps the flights that have come through it, but for
 * those that another beats in every respect, and only a flight that is kept goes on. The freshest
 * go first, so few are beaten later, and a cell is seldom visited often, however large a jump is.
 */
#include "validate/level.h"

/* What is left of a jump. More of each is better. */
typedef struct {
    int32_t aside; /* steps sideways */
    int16_t room;  /* rows between it and the top of the jump, up to the jump's height */
    bool early;    /* it has made no step down, so it may still make one up */
} flight;

typedef struct {
    flight flight;
    uint32_t next; /* of the same cell, counted from 1; or 0 */
} entry;

typedef struct {
    flight flight;
    uint32_t cell;
} task;

/* Tasks by rank. The lowest comes first. */
typedef struct {
    tl_buffer ranks; /* of tl_buffer, of task */
    size_t lowest, count;
} queue;

struct tl_jumps {
    tl_level *level;
    uint8_t flag;    /* TL_REACHED or TL_RETURNS */
    flight fresh;    /* as a jump begins */
    uint32_t *first; /* for each cell of the plane, its entry, counted from 1; or 0 */
    tl_buffer entries;
    /* Flights that have fallen below their start gain with each row. They wait for all others,
     * and then go row by row, or each higher ledge would have to renew all that lies under it. */
    queue near, deep;
};

static void free_queue(queue *q)
{
    for (size_t i = 0; i < TL_ITEMS(q->ranks, tl_buffer); i++)
        tl_buffer_free(&TL_ITEM(q->ranks, tl_buffer, i));
    tl_buffer_free(&q->ranks);
}

void tl_forget_jumps(tl_level *level)
{
    tl_jumps *j = level->jumps;
    if (!j)
        return;
    free_queue(&j->near);
    free_queue(&j->deep);
    tl_buffer_free(&j->entries);
    free(j->first);
    free(j);
    level->jumps = NULL;
}

/* The search for a flag goes on where it has stopped, until that for the other begins. */
static tl_jumps *search_for(tl_level *level, uint8_t flag)
{
    tl_context *ctx = level->validator.ctx;
    const tl_settings *settings = level->validator.settings;
    if (level->jumps && level->jumps->flag == flag)
        return level->jumps;
    tl_forget_jumps(level);
    tl_jumps *j = level->jumps = tl_alloc(ctx, 1, sizeof *j);
    if (!j)
        return NULL;
    *j = (tl_jumps){level,
                    flag,
                    {settings->jump_gap + 1, (int16_t)settings->jump_height, true},
                    tl_alloc(ctx, tl_plane_size(level), sizeof *j->first)};
    return j->first ? j : NULL;
}

static bool enqueue(tl_context *ctx, queue *q, size_t rank, task t)
{
    if (rank >= TL_ITEMS(q->ranks, tl_buffer) &&
        !tl_buffer_pad(ctx, &q->ranks, (rank + 1) * sizeof(tl_buffer)))
        return false;
    q->lowest = q->count++ ? TL_MIN(q->lowest, rank) : rank;
    return tl_buffer_add(ctx, &TL_ITEM(q->ranks, tl_buffer, rank), &t, sizeof t);
}

static task dequeue(queue *q)
{
    while (!TL_ITEM(q->ranks, tl_buffer, q->lowest).size)
        q->lowest++;
    tl_buffer *tasks = &TL_ITEM(q->ranks, tl_buffer, q->lowest);
    q->count--;
    tasks->size -= sizeof(task);
    return TL_ITEM(*tasks, task, TL_ITEMS(*tasks, task));
}

static bool schedule(tl_jumps *j, task t)
{
    tl_context *ctx = j->level->validator.ctx;
    const flight f = t.flight;
    if (j->flag == TL_REACHED && !f.early && f.room == j->fresh.room)
        return enqueue(ctx, &j->deep, t.cell / j->level->stride, t);
    if (j->flag == TL_RETURNS && f.early && !f.room)
        return enqueue(ctx, &j->deep, (tl_plane_size(j->level) - t.cell) / j->level->stride, t);
    return enqueue(ctx, &j->near, (size_t)(j->fresh.aside - f.aside + j->fresh.room - f.room), t);
}

static bool is_as_good(flight a, flight b)
{
    return a.aside >= b.aside && a.room >= b.room && a.early >= b.early;
}

static entry *entry_at(const tl_jumps *j, uint32_t number)
{
    return &TL_ITEM(j->entries, entry, number - 1);
}

/* Keeps a flight in a cell, in place of those that it beats, unless one there is as good. */
static bool keep(tl_jumps *j, size_t cell, flight f)
{
    uint32_t number = 0;
    for (uint32_t *link = &j->first[cell]; *link;) {
        entry *e = entry_at(j, *link);
        if (is_as_good(e->flight, f))
            return true;
        if (is_as_good(f, e->flight)) {
            number = *link;
            *link = e->next;
        } else {
            link = &e->next;
        }
    }
    if (!number && !tl_buffer_grow(j->level->validator.ctx, &j->entries, sizeof(entry)))
        return false;
    number = number ? number : (uint32_t)TL_ITEMS(j->entries, entry);
    *entry_at(j, number) = (entry){f, j->first[cell]};
    j->first[cell] = number;
    return schedule(j, (task){f, (uint32_t)cell});
}

static bool is_kept(const tl_jumps *j, task t)
{
    for (uint32_t n = j->first[t.cell]; n; n = entry_at(j, n)->next)
        if (is_as_good(t.flight, entry_at(j, n)->flight))
            return true;
    return false;
}

bool tl_gives_rest(const tl_level *level, const uint8_t *cell)
{
    const uint8_t *grips = level->grips + (cell - level->plane);
    const uint8_t below = grips[level->stride];
    return *grips & TL_CLIMBABLE || below & TL_FOOTHOLD ||
           !(cell[level->stride] & TL_TOP || below & TL_FATAL);
}

uint8_t *tl_landing(const tl_level *level, uint8_t *cell)
{
    while (cell && level->grips && !tl_gives_rest(level, cell) && cell[level->stride] & TL_TOP)
        cell += level->stride;
    return cell;
}

/* A flight comes into a cell. Where the player can rest, another jump can begin. Against the
 * player's way, that holds only if what it has taken to get here is within one jump. */
static bool enter(tl_jumps *j, size_t cell, flight f)
{
    tl_level *level = j->level;
    if (f.aside < 0 || !tl_gives_rest(level, level->plane + cell))
        return keep(j, cell, f);
    level->plane[cell] |= j->flag == TL_REACHED ? TL_RESTED : TL_RETURNS;
    /* A long fall past a ladder or a ledge may go further aside than a jump from there. */
    return keep(j, cell, j->fresh) && (f.aside <= j->fresh.aside || keep(j, cell, f));
}

/* Takes a flight one step, into a cell by its `side`. False if it has none of that kind left. */
static bool advance(const tl_jumps *j, flight *f, uint8_t side, bool climbing)
{
    if (side == TL_LEFT || side == TL_RIGHT)
        return f->aside-- > 0;
    if (side == TL_BOTTOM && !f->room) /* who cannot jump at all still climbs */
        return f->early && climbing;
    if (side == TL_BOTTOM) {
        f->room--;
        return f->early;
    }
    f->early = false;
    if (f->room < j->fresh.room)
        f->room++;
    else
        f->aside++;
    return true;
}

static bool touch(tl_jumps *j, size_t cell)
{
    tl_level *level = j->level;
    const tl_stretch stretch = {(uint32_t)cell, (uint32_t)cell + 1};
    level->plane[cell] |= TL_REACHED;
    return !level->gates.size ||
           tl_buffer_add(level->validator.ctx, &level->fresh, &stretch, sizeof stretch);
}

static bool step_on(tl_jumps *j, task t, size_t to, uint8_t side)
{
    return !(j->level->plane[to] & side) ||
           !advance(j, &t.flight, side, j->level->grips[t.cell] & TL_CLIMBABLE) ||
           enter(j, to, t.flight);
}

/* Feet that get onto a ledge have had the head in the row above. So that is touched too, and a
 * ladder there can be grasped. */
static bool go_on(tl_jumps *j, task t)
{
    const size_t above = t.cell - j->level->stride;
    return touch(j, t.cell) &&
           ((j->level->plane[above] & (TL_BOTTOM | TL_REACHED)) != TL_BOTTOM || touch(j, above)) &&
           (!(j->level->grips[above] & TL_CLIMBABLE) || enter(j, above, j->fresh)) &&
           step_on(j, t, t.cell - 1, TL_RIGHT) && step_on(j, t, t.cell + 1, TL_LEFT) &&
           step_on(j, t, above, TL_BOTTOM) && step_on(j, t, t.cell + j->level->stride, TL_TOP);
}

static bool come_from(tl_jumps *j, size_t cell, flight f)
{
    return !(j->level->plane[cell] & TL_REACHED) || enter(j, cell, f);
}

/* Runs a jump backward from its end. Here `aside` is what may have been spent before this cell,
 * `room` is how far below it the jump may have begun, and `early` says that it may have been
 * falling. Only a fall from higher up can make good an `aside` below 0. */
static bool go_back(tl_jumps *j, task t)
{
    const tl_level *level = j->level;
    const uint8_t sides = level->plane[t.cell];
    const size_t above = t.cell - level->stride;
    const size_t below = t.cell + level->stride;
    const flight f = t.flight;
    const bool falling = f.early && sides & TL_TOP;
    const flight beside = {f.aside - 1, (int16_t)(f.aside > 0 ? f.room : 0), f.early};
    const flight above_start = {f.aside, (int16_t)TL_MIN(f.room + 1, j->fresh.room), true};
    const flight below_start = {TL_MIN(f.aside + 1, j->fresh.aside), 0, true};
    const flight rising = {f.aside, (int16_t)TL_MAX(f.room - 1, 0), false};
    const bool sideways =
        f.aside > 0 || (f.early && (size_t)-beside.aside < t.cell / level->stride);
    const bool grasped = level->grips[t.cell] & TL_CLIMBABLE && sides & TL_RETURNS;
    return (!grasped || come_from(j, below, j->fresh)) &&
           (!sideways || !(sides & TL_LEFT) || come_from(j, t.cell - 1, beside)) &&
           (!sideways || !(sides & TL_RIGHT) || come_from(j, t.cell + 1, beside)) &&
           (!falling || f.aside < 0 || come_from(j, above, above_start)) &&
           (!falling || come_from(j, above, below_start)) &&
           (f.aside < 0 || !(sides & TL_BOTTOM) ||
            !(f.room || level->grips[below] & TL_CLIMBABLE) || come_from(j, below, rising));
}

static bool run(tl_jumps *j)
{
    bool ok = true;
    while (ok && (j->near.count || j->deep.count)) {
        const task t = dequeue(j->near.count ? &j->near : &j->deep);
        ok = !is_kept(j, t) || (j->flag == TL_REACHED ? go_on : go_back)(j, t);
    }
    return ok;
}

bool tl_jump_from(tl_level *level, const uint8_t *cell)
{
    tl_jumps *j = search_for(level, TL_REACHED);
    return j &&
           enter(j, (size_t)(cell - level->plane),
                 (flight){j->fresh.aside, j->fresh.room, false}) &&
           run(j);
}

bool tl_jump_across(tl_level *level, const tl_link *link, bool *gained)
{
    tl_jumps *j = search_for(link->target, TL_REACHED);
    if (!j)
        return false;
    const size_t from = (size_t)(link->from - level->plane);
    const size_t to = (size_t)(link->arrival - link->target->plane);
    /* Of a map that nobody has entered, or that is walked, nothing is known against any jump. */
    const bool known = level->jumps && *link->from & TL_REACHED;
    bool ok = known || enter(j, to, j->fresh);
    for (uint32_t n = known ? level->jumps->first[from] : 0; ok && n;
         n = entry_at(level->jumps, n)->next) {
        flight f = entry_at(level->jumps, n)->flight;
        ok = !advance(j, &f, link->side, level->grips[from] & TL_CLIMBABLE) || enter(j, to, f);
    }
    *gained = j->near.count || j->deep.count;
    return ok && run(j);
}

bool tl_jump_to(tl_level *level, const uint8_t *cell)
{
    tl_jumps *j = search_for(level, TL_RETURNS);
    return j && come_from(j, (size_t)(cell - level->plane), j->fresh) && run(j);
}

bool tl_jump_to_exits(tl_level *level)
{
    tl_jumps *j = search_for(level, TL_RETURNS);
    const size_t stride = level->stride;
    bool ok = j != NULL;
    for (size_t i = stride + 1; ok && i < tl_plane_size(level) - stride - 1; i++) {
        const uint8_t *f = level->grips + i;
        if (*f & TL_EXIT || (f[-1] | f[1] | *(f - stride) | f[stride]) & (TL_FATAL | TL_EXIT))
            ok = come_from(j, i, j->fresh);
    }
    return ok && run(j);
}
