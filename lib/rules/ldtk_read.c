/* Reading the rules of an LDtk layer. */
#include "rules/ldtk.h"

enum { FARTHEST = 1 << 20, MOST_OCTAVES = 16, LARGEST_SCALE = 1000 };

static bool refuse(const tl_json *json, const cJSON *node, const char *key, const char *value)
{
    return tl_fail(json->ctx, tl_json_place(json, node),
                   "\"%s\"%s%s is a feature of rules that Tileloom does not run; remove it, or "
                   "run the rules in LDtk",
                   key, *value ? ": " : "", value);
}

/* A later LDtk may add members, which are harmless only while they are switched off. */
static bool check_members(const tl_json *json, const cJSON *node)
{
    static const char known[] =
        " uid active size tileRectsIds tileIds alpha chance breakOnMatch pattern flipX flipY"
        " xModulo yModulo xOffset yOffset tileXOffset tileYOffset tileRandomXMin tileRandomXMax"
        " tileRandomYMin tileRandomYMax checker tileMode pivotX pivotY outOfBoundsValue"
        " invalidated perlinActive perlinSeed perlinScale perlinOctaves ";
    for (const cJSON *m = node->child; m && m->string; m = m->next)
        if (!cJSON_IsNull(m) && !cJSON_IsFalse(m) && cJSON_GetNumberValue(m) != 0 &&
            !strstr(known, tl_phrase(" %.100s ", m->string).text))
            return refuse(json, node, m->string, "");
    return true;
}

static bool read_choice(const tl_json *json, const cJSON *node, const char *key,
                        const char *const *names, int *choice)
{
    const char *name = tl_json_text(node, key, names[0]);
    return (*choice = tl_find_word(name, names)) >= 0 || refuse(json, node, key, name);
}

static bool read_within(const tl_json *json, const cJSON *node, const char *key, double most,
                        double *value)
{
    return tl_json_number(json, node, key, value) &&
           ((*value >= 0 && *value <= most) ||
            tl_fail(json->ctx, tl_json_place(json, node),
                    "\"%s\" is %.15g; give a number from 0 to %g", key, *value, most));
}

static bool read_numbers(const tl_json *json, tl_pool *pool, const cJSON *rule, const cJSON *list,
                         double least, tl_ldtk_numbers *numbers)
{
    int32_t *items =
        tl_pool_alloc(json->ctx, pool, (size_t)cJSON_GetArraySize(list), sizeof *items);
    *numbers = (tl_ldtk_numbers){items};
    bool sound = list && cJSON_IsArray(list);
    for (const cJSON *item = sound ? list->child : NULL; items && item; item = item->next) {
        const double number = cJSON_GetNumberValue(item);
        sound &= number >= least && number <= INT32_MAX && number == (int32_t)number;
        items[numbers->count++] = sound ? (int32_t)number : 0;
    }
    return items && (sound || tl_fail(json->ctx, tl_json_place(json, rule),
                                      "this rule's pattern or tiles are no list of whole numbers; "
                                      "save the project again from LDtk"));
}

/* Before LDtk 1.5, "tileIds" was one stamp, or single tiles to choose from. */
static bool read_tiles(const tl_json *json, tl_pool *pool, const cJSON *node, tl_ldtk_rule *rule)
{
    const cJSON *old = tl_json_get(node, "tileIds");
    const cJSON *list = cJSON_IsArray(old) ? old : tl_json_get(node, "tileRectsIds");
    tl_ldtk_numbers all = {0};
    rule->choice_count = list == old && rule->stamps ? 1 : (size_t)cJSON_GetArraySize(list);
    tl_ldtk_numbers *choices = tl_pool_alloc(json->ctx, pool, rule->choice_count, sizeof *choices);
    rule->choices = choices;
    if (!choices || (list == old && !read_numbers(json, pool, node, old, 0, &all)))
        return false;
    const cJSON *item = list ? list->child : NULL;
    for (size_t i = 0; i < rule->choice_count; i++, item = item ? item->next : NULL)
        if (list == old)
            choices[i] = rule->stamps ? all : (tl_ldtk_numbers){all.items + i, 1};
        else if (!read_numbers(json, pool, node, item, 0, &choices[i]))
            return false;
    return true;
}

static bool read_axis(const tl_json *json, const cJSON *node, int axis, tl_ldtk_axis *a)
{
    static const char *const keys[2][7] = {{"xModulo", "xOffset", "tileXOffset", "tileRandomXMin",
                                            "tileRandomXMax", "pivotX", "flipX"},
                                           {"yModulo", "yOffset", "tileYOffset", "tileRandomYMin",
                                            "tileRandomYMax", "pivotY", "flipY"}};
    const char *const *key = keys[axis];
    *a = (tl_ldtk_axis){.modulo = 1, .flips = tl_json_flag(node, key[6])};
    return tl_json_int(json, node, key[0], 1, FARTHEST, &a->modulo) &&
           tl_json_int(json, node, key[1], -FARTHEST, FARTHEST, &a->offset) &&
           tl_json_int(json, node, key[2], -FARTHEST, FARTHEST, &a->shift) &&
           tl_json_int(json, node, key[3], -FARTHEST, FARTHEST, &a->least_shift) &&
           (a->most_shift = TL_MAX(a->least_shift, 0),
            tl_json_int(json, node, key[4], a->least_shift, FARTHEST, &a->most_shift)) &&
           read_within(json, node, key[5], 1, &a->pivot);
}

static bool read_noise(const tl_json *json, const cJSON *node, tl_ldtk_rule *rule)
{
    rule->noisy = tl_json_flag(node, "perlinActive");
    return !rule->noisy ||
           (tl_json_need_int(json, node, "perlinSeed", INT32_MIN, INT32_MAX, &rule->noise_seed) &&
            tl_json_int(json, node, "perlinOctaves", 0, MOST_OCTAVES, &rule->octaves) &&
            read_within(json, node, "perlinScale", LARGEST_SCALE, &rule->noise_scale));
}

static bool read_rule(const tl_json *json, tl_pool *pool, const cJSON *node, tl_ldtk_rule *rule)
{
    static const char *const checkers[] = {"None", "Horizontal", "Vertical", NULL};
    static const char *const modes[] = {"Single", "Stamp", NULL};
    int checker = 0;
    int mode = 0;
    if (!check_members(json, node) || !read_choice(json, node, "checker", checkers, &checker) ||
        !read_choice(json, node, "tileMode", modes, &mode) ||
        !tl_json_need_int(json, node, "uid", 0, INT32_MAX, &rule->uid) ||
        !tl_json_need_int(json, node, "size", 1, TL_LDTK_LARGEST_PATTERN, &rule->size) ||
        !read_numbers(json, pool, node, tl_json_get(node, "pattern"), -INT32_MAX, &rule->pattern) ||
        !tl_json_number(json, node, "chance", &rule->chance) ||
        !read_within(json, node, "alpha", 1, &rule->alpha) || !read_noise(json, node, rule) ||
        !read_axis(json, node, 0, &rule->axes[0]) || !read_axis(json, node, 1, &rule->axes[1]) ||
        (!cJSON_IsNull(tl_json_get(node, "outOfBoundsValue")) &&
         !tl_json_int(json, node, "outOfBoundsValue", 0, INT32_MAX, &rule->outside)))
        return false;
    if (checker)
        rule->axes[checker - 1].checkered = true;
    rule->stamps = mode;
    rule->breaks = tl_json_flag(node, "breakOnMatch");
    if (rule->pattern.count != (size_t)(rule->size * rule->size))
        return tl_fail(json->ctx, tl_json_place(json, node),
                       "this rule's pattern does not have %lldx%lld cells; save the project again "
                       "from LDtk",
                       (long long)rule->size, (long long)rule->size);
    return read_tiles(json, pool, node, rule);
}

bool tl_ldtk_read_rules(const tl_json *json, tl_pool *pool, const cJSON *definition,
                        const tl_ldtk_rule **rules, size_t *count)
{
    TL_OWNED(tl_buffer) all = {0};
    const cJSON *groups = tl_json_get(definition, "autoRuleGroups");
    for (const cJSON *group = groups ? groups->child : NULL; group; group = group->next) {
        const cJSON *list = tl_json_get(group, "rules");
        const double mode = cJSON_GetNumberValue(tl_json_get(group, "biomeRequirementMode"));
        if (mode < 0 || mode > 1)
            return refuse(json, group, "biomeRequirementMode", tl_phrase("%g", mode).text);
        for (const cJSON *node = list ? list->child : NULL; node; node = node->next) {
            tl_ldtk_rule rule = {group,      .outside = TL_LDTK_ABSENT, .chance = 1,
                                 .alpha = 1, .noise_scale = 0.2,        .octaves = 2};
            if (cJSON_IsFalse(tl_json_get(node, "active")))
                continue;
            if (!read_rule(json, pool, node, &rule) ||
                (rule.choice_count && !tl_buffer_add(json->ctx, &all, &rule, sizeof rule)))
                return false;
        }
    }
    *count = TL_ITEMS(all, tl_ldtk_rule);
    return (*rules = tl_pool_keep(json->ctx, pool, &all)) != NULL;
}
