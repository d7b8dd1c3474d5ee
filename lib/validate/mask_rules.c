/* The rules about masks. */
#include "base/intern.h"
#include "validate/validator.h"
#include <stdio.h>

enum {
    LOW = 1,
    HIGH = 2,
    PLAIN = TL_MASKS, /* beside the masks: the higher terrain's own tile, */
    BARE,             /* and a cell with no overlay */
    COVERS,
    VISIBLE_STEP = 112, /* of 255 */
    DEPTHS = 2
};

/* Two cells side by side, or one above the other. */
typedef struct {
    const tl_masks *masks;
    bool vertical;
    uint32_t covers[2]; /* of each cell, as bits */
} join;

typedef struct {
    unsigned step;
    uint32_t position; /* along the border */
} seam;

/* A cell's coverage at a position along the border, `depth` pixels away from it. `cover` is set
 * to the one that gives it. */
static int coverage_at(const join *j, unsigned cell, uint32_t position, uint32_t depth,
                       unsigned *cover)
{
    const tl_masks *masks = j->masks;
    uint32_t line = cell ? depth : (j->vertical ? masks->height : masks->width) - 1 - depth;
    size_t pixel = j->vertical ? line * masks->width + position : position * masks->width + line;
    int most = -1;
    for (uint32_t bits = j->covers[cell]; bits; bits &= bits - 1) {
        unsigned bit = (unsigned)__builtin_ctz(bits);
        int coverage = bit < TL_MASKS ? masks->coverage[bit][pixel] : bit == PLAIN ? 255 : 0;
        if (coverage > most) {
            most = coverage;
            *cover = bit;
        }
    }
    return most;
}

static int step_at(const join *j, uint32_t position, uint32_t depth)
{
    unsigned cover = 0;
    return coverage_at(j, 0, position, depth, &cover) - coverage_at(j, 1, position, depth, &cover);
}

/* The greatest step across the border. It is averaged along the border, so that grain does not
 * count, and must show both in the outermost pixels, unlike a slope, and in the outer two lines
 * together, unlike dithering. */
static seam measure(const join *j)
{
    const uint32_t length = j->vertical ? j->masks->width : j->masks->height;
    const uint32_t window = TL_MAX(TL_MIN_MASK_SIDE, length / 32 * 4);
    int sums[DEPTHS] = {0};
    seam worst = {0};
    for (uint32_t i = 0; i < length; i++) {
        for (uint32_t depth = 0; depth < DEPTHS; depth++)
            sums[depth] += step_at(j, i, depth) - (i < window ? 0 : step_at(j, i - window, depth));
        unsigned step = (unsigned)TL_MIN(abs(sums[0]), abs(sums[0] + sums[1]) / 2) / window;
        if (i + 1 >= window && step > worst.step)
            worst = (seam){step, i + 1 - window / 2};
    }
    return worst;
}

/* Takes the covers of the two middle cells of a ground of 4 by 3, or 3 by 4, whose cells are high
 * or low as `pattern` says. */
static void cover_join(join *j, const tl_autotile_rules *rules, unsigned pattern)
{
    uint8_t ground[12];
    const uint32_t width = j->vertical ? 3 : 4;
    for (unsigned i = 0; i < TL_COUNT(ground); i++)
        ground[i] = pattern >> i & 1 ? HIGH : LOW;
    for (unsigned cell = 0; cell < 2; cell++) {
        uint32_t x = 1 + (j->vertical ? 0 : cell);
        uint32_t y = 1 + (j->vertical ? cell : 0);
        tl_stack stack = tl_stack_at(rules, ground, width, 7 - width, x, y);
        j->covers[cell] = stack.count ? 0 : 1U << (ground[y * width + x] == HIGH ? PLAIN : BARE);
        for (unsigned i = 0; i < stack.count; i++)
            j->covers[cell] |= tl_frame_masks(stack.overlays[i].frame);
    }
}

typedef struct {
    seam worst[2][COVERS][COVERS]; /* by direction, and the two covers that show there */
    tl_intern seen;
} seams;

static bool find_seams(tl_context *ctx, const tl_tileset *tileset, const tl_masks *masks,
                       seams *found)
{
    tl_autotile_rules rules = {tileset->transitions, tileset->diagonals};
    rules.present[LOW] = rules.present[HIGH] = true;
    rules.height[HIGH] = 1;
    for (unsigned pattern = 0; pattern < 2U << 12; pattern++) {
        join j = {masks, pattern >> 12};
        cover_join(&j, &rules, pattern);
        const uint32_t key[] = {j.vertical, j.covers[0], j.covers[1]};
        uint32_t known = found->seen.count;
        uint32_t number = 0;
        if (!tl_intern_add(ctx, &found->seen, key, &number))
            return false;
        if (number < known)
            continue;
        seam step = measure(&j);
        unsigned covers[2] = {0};
        for (unsigned cell = 0; cell < 2; cell++)
            coverage_at(&j, cell, step.position, 0, &covers[cell]);
        seam *worst = &found->worst[j.vertical][covers[0]][covers[1]];
        if (step.step > worst->step)
            *worst = step;
    }
    return true;
}

static const char *cover_name(unsigned cover)
{
    if (cover < TL_MASKS)
        return tl_mask_names()[cover];
    return cover == PLAIN ? "the plain tile" : "a bare cell";
}

static bool report_seams(tl_validator *validator, const tl_masks *masks, const seams *found)
{
    enum { NAMED = 6 };
    char list[NAMED * 80] = "";
    size_t count = 0;
    for (unsigned i = 0; i < 2 * COVERS * COVERS; i++) {
        bool vertical = i / (COVERS * COVERS);
        unsigned first = i / COVERS % COVERS;
        const seam *step = &found->worst[vertical][first][i % COVERS];
        if (step->step < VISIBLE_STEP || count++ >= NAMED)
            continue;
        size_t used = strlen(list);
        snprintf(list + used, sizeof list - used, "%s%s %s %s (%u%% at %c = %u)", used ? ", " : "",
                 cover_name(first), vertical ? "above" : "left of", cover_name(i % COVERS),
                 step->step * 100 / 255, vertical ? 'x' : 'y', step->position);
    }
    return !count || tl_add_finding(validator, TL_RULE_MASK_SEAM, tl_in(masks->source),
                                    "coverage jumps at %zu kind%s of join: %s%s", count,
                                    TL_PLURAL(count), list, count > NAMED ? " ..." : "");
}

static bool check_seams(tl_validator *validator, const tl_tileset *tileset, const tl_masks *masks)
{
    if (!tl_rule_on(validator, TL_RULE_MASK_SEAM) ||
        TL_MIN(masks->width, masks->height) < TL_MIN_MASK_SIDE)
        return true;
    seams found = {.seen = {.key_size = 3 * sizeof(uint32_t)}};
    bool ok = find_seams(validator->ctx, tileset, masks, &found) &&
              report_seams(validator, masks, &found);
    tl_intern_free(&found.seen);
    return ok;
}

bool tl_check_masks(tl_validator *validator, const tl_tileset *tileset, const tl_masks *masks)
{
    if (masks->built_in)
        return true;
    char empty[TL_MASKS * 5 + 1] = "";
    unsigned count = 0;
    for (unsigned mask = 0; mask < (masks->diagonals ? TL_MASKS : TL_NED); mask++) {
        if (tl_count_set(masks->coverage[mask], (size_t)masks->width * masks->height))
            continue;
        size_t used = strlen(empty);
        snprintf(empty + used, sizeof empty - used, "%s%s", count++ ? ", " : "", cover_name(mask));
    }
    if (!count) /* an empty mask meets nothing, which need not be said twice */
        return check_seams(validator, tileset, masks);
    return tl_add_finding(validator, TL_RULE_EMPTY_MASK, tl_in(masks->source),
                          "the mask%s %s %s all black or transparent", TL_PLURAL(count), empty,
                          count == 1 ? "is" : "are");
}
