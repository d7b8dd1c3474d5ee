/* The rounds of pairing, and the doubts that they leave. */
#include "diff/pairing.h"

/* The things that have one sign. Counts are by side: `from`, then `to`. */
typedef struct {
    uint32_t head; /* the first single row, plus one */
    uint32_t singles[2], all[2];
} group;

typedef struct {
    tl_round round;
    const tl_sort *sort;
    bool *settled; /* by row: it was paired in a round that is not weak */
    tl_intern signs;
    group *groups;          /* by a sign's number plus one; the first is for no sign */
    uint32_t *group_of[2];  /* by index */
    uint32_t *next_in_line; /* by row, as `head` */
} pairing;

static bool sort_into_groups(pairing *p, unsigned end)
{
    const tl_round *r = &p->round;
    const tl_roster *roster = p->sort->roster;
    unsigned side = end ? r->to : r->from;
    bool weak = p->sort->weak >> r->round & 1;
    for (uint32_t i = roster->counts[side]; i--;) {
        uint32_t row = roster->row_of[side][i];
        bool single = row == TL_ABSENT || roster->rows[row].at[r->to] == TL_ABSENT;
        uint64_t sign = 0;
        uint32_t number = 0;
        p->group_of[end][i] = 0;
        if ((r->from && row < roster->counts[0]) || !(single || (weak && !p->settled[row])))
            continue;
        if (!p->sort->sign(r, side, i, &sign) ||
            (sign && !tl_intern_add(r->match->ctx, &p->signs, &sign, &number)))
            return false;
        if (!sign)
            continue;
        group *g = &p->groups[p->group_of[end][i] = number + 1];
        g->all[end]++;
        g->singles[end] += single;
        if (single && !end) {
            p->next_in_line[row] = g->head;
            g->head = row + 1;
        }
    }
    return true;
}

static void pair_groups(pairing *p)
{
    const tl_round *r = &p->round;
    tl_roster *roster = p->sort->roster;
    bool weak = p->sort->weak >> r->round & 1;
    bool guess = p->sort->guesses >> r->round & 1;
    for (uint32_t i = 0; i < roster->counts[r->to]; i++) {
        group *g = &p->groups[p->group_of[1][i]];
        uint32_t row = roster->row_of[r->to][i];
        bool doubt = false;
        if (row == TL_ABSENT) {
            row = g->head - 1;
            if (!g->head || !p->sort->fit(r, roster->rows[row].at[r->from], i))
                continue;
            tl_pair(roster, row, r->to, i);
            g->head = p->next_in_line[row];
            p->settled[row] = !weak;
            doubt = guess || (weak && g->singles[0] + g->singles[1] > 2);
        } else if (weak && roster->rows[row].at[r->from] != TL_ABSENT) {
            const group *own = &p->groups[p->group_of[0][roster->rows[row].at[r->from]]];
            doubt = own != g && (own->all[1] || g->all[0]);
        }
        roster->doubts[row] |= (uint8_t)(doubt << r->to);
    }
}

static bool pair_sides(tl_match *m, const tl_sort *sort, unsigned from, unsigned to)
{
    const tl_roster *roster = sort->roster;
    size_t things = (size_t)roster->counts[from] + roster->counts[to];
    TL_FREED bool *settled = tl_alloc(m->ctx, roster->count, sizeof *settled);
    TL_FREED group *groups = tl_alloc(m->ctx, things + 1, sizeof *groups);
    TL_FREED uint32_t *room = tl_alloc(m->ctx, things + roster->count, sizeof *room);
    if (!settled || !groups || !room)
        return false;
    pairing p = {{m, from, to}, sort,
                 settled,       {.key_size = sizeof(uint64_t)},
                 groups,        {room, room + roster->counts[from]},
                 room + things};
    bool ok = true;
    for (; ok && p.round.round < sort->rounds; p.round.round++) {
        if (from && !(sort->shared >> p.round.round & 1))
            continue;
        memset(groups, 0, (p.signs.count + (size_t)1) * sizeof *groups);
        tl_intern_clear(&p.signs);
        ok = sort_into_groups(&p, 0) && (!p.signs.count || sort_into_groups(&p, 1));
        if (ok && p.signs.count)
            pair_groups(&p);
    }
    tl_intern_free(&p.signs);
    return ok;
}

bool tl_fill_roster(tl_match *m, const tl_sort *sort)
{
    tl_roster *roster = sort->roster;
    size_t most = (size_t)roster->counts[0] + roster->counts[1] + roster->counts[2];
    if (!(roster->rows = tl_pool_alloc(m->ctx, m->pool, most, sizeof(tl_roster_row))) ||
        !(roster->doubts = tl_pool_alloc(m->ctx, m->pool, most, 1)))
        return false;
    for (unsigned side = 0; side < m->count; side++) {
        uint32_t *row_of = roster->row_of[side] =
            tl_pool_alloc(m->ctx, m->pool, roster->counts[side], sizeof *row_of);
        if (!row_of)
            return false;
        memset(row_of, 255, roster->counts[side] * sizeof *row_of);
        if (side && roster->counts[side] &&
            !(pair_sides(m, sort, 0, side) && (!sort->finish || sort->finish(m, side)) &&
              (side != TL_THEIRS || pair_sides(m, sort, TL_OURS, side))))
            return false;
        for (uint32_t i = 0; i < roster->counts[side]; i++) {
            if (row_of[i] != TL_ABSENT)
                continue;
            roster->rows[roster->count] = (tl_roster_row){{TL_ABSENT, TL_ABSENT, TL_ABSENT}};
            tl_pair(roster, roster->count++, side, i);
        }
    }
    return true;
}
