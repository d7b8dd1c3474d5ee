/* The list of rules. */
#include "base/json_write.h"
#include "validate/validator.h"

static const tl_rule rules[TL_RULES + 1] = {
    [TL_RULE_UNREADABLE] = {"unreadable", TL_ERROR, "A file is damaged, or has a wrong line",
                            "mend what the message names, or restore the file"},
    [TL_RULE_MISSING_FILE] = {"missing-file", TL_ERROR, "A file that an input names is not there",
                              "add the file, or correct its path"},
    [TL_RULE_WRONG_SIZE] = {"wrong-size", TL_ERROR, "A picture does not fit the tile size",
                            "resize the picture, or correct TileWidth and TileHeight"},
    [TL_RULE_DUPLICATE_CODE] = {"duplicate-code", TL_ERROR, "Two tiles of a layer have one code",
                                "give one of them a free code"},
    [TL_RULE_EMPTY_MASK] = {"empty-mask", TL_ERROR, "A mask covers nothing",
                            "paint opaque white where the higher terrain should show"},
    [TL_RULE_UNKNOWN_CODE] = {"unknown-code", TL_ERROR, "A map uses a code that has no tile",
                              "add the tile, or repaint the cells"},
    [TL_RULE_OBJECT_OUTSIDE] = {"object-outside", TL_ERROR, "An object lies outside the map",
                                "move it onto the map, or delete it"},
    [TL_RULE_STALE_CACHE] = {"stale-cache", TL_ERROR, "The cache is not that of this map",
                             "run tl-cache again"},
    [TL_RULE_OBJECT_BLOCKED] =
        {"object-blocked", TL_ERROR, "A start, item or spawn is on a blocked cell",
         "move it, clear the cell, or if it is used from beside, add it to Solid"},
    [TL_RULE_UNREACHABLE_OBJECT] = {"unreachable-object", TL_ERROR,
                                    "No start leads to an item, trigger, spawn or link",
                                    "open a way to it, move it, or waive it"},
    [TL_RULE_FORBIDDEN_NEIGHBOURS] = {"forbidden-neighbours", TL_ERROR,
                                      "Two tiles touch that a Forbid keeps apart",
                                      "paint something else between them"},
    [TL_RULE_BROKEN_LINK] = {"broken-link", TL_ERROR, "A link leads to no map, cell or object",
                             "correct the link, or add what it names"},
    [TL_RULE_LINK_BLOCKED] = {"link-blocked", TL_ERROR, "A link arrives on a blocked cell",
                              "let it arrive elsewhere, or clear the cell"},
    [TL_RULE_MISSING_LAYER] = {"missing-layer", TL_ERROR, "A map lacks a layer that Layers names",
                               "add the layer, or correct its name"},
    [TL_RULE_BAD_PROPERTY] = {"bad-property", TL_ERROR,
                              "An object lacks a property, or has a wrong value",
                              "correct the property, or the rule for it"},
    [TL_RULE_DUPLICATE_ID] = {"duplicate-id", TL_ERROR,
                              "An id, or the name of a level, stands twice",
                              "give the later one a free id or name"},
    [TL_RULE_DANGLING_REFERENCE] = {"dangling-reference", TL_ERROR,
                                    "A property refers to an object that is not there",
                                    "choose another object, or clear the property"},
    [TL_RULE_MERGE_CONFLICT] = {"merge-conflict", TL_ERROR, "A merge has left a conflict in a map",
                                "settle the conflict, and delete its mark"},
    [TL_RULE_MASK_SEAM] = {"mask-seam", TL_WARNING, "Masks do not meet where cells join",
                           "make the masks agree along that border"},
    [TL_RULE_STALE_ATLAS] = {"stale-atlas", TL_WARNING,
                             "A baked file is not what the tileset gives now", "run tl-bake again"},
    [TL_RULE_ORPHAN_ATLAS] = {"orphan-atlas", TL_WARNING, "A baked file belongs to no tile",
                              "delete it, or restore the tile"},
    [TL_RULE_EQUAL_HEIGHT] = {"equal-height", TL_WARNING, "Two terrains touch with a hard edge",
                              "give the one that should lie on top a greater Height"},
    [TL_RULE_GROUND_HOLE] = {"ground-hole", TL_WARNING, "A cell has no ground",
                             "paint the ground there, or give code 0 a picture"},
    [TL_RULE_BROKEN_OBJECT] = {"broken-object", TL_WARNING,
                               "Part of a picture of several cells is missing",
                               "place the whole picture, or erase the rest"},
    [TL_RULE_UNREACHABLE_AREA] = {"unreachable-area", TL_WARNING,
                                  "No start leads to some walkable cells",
                                  "open a way there, block the cells, or waive them"},
    [TL_RULE_ONE_WAY_TRAP] = {"one-way-trap", TL_WARNING,
                              "Cells can be entered, but lead back to no start",
                              "add a way out, or close the way in"},
    [TL_RULE_STARTS_DISCONNECTED] = {"starts-disconnected", TL_WARNING,
                                     "There is no way there and back between two starts",
                                     "join them, or waive the one that stands apart"},
    [TL_RULE_DUPLICATE_OBJECT] = {"duplicate-object", TL_WARNING,
                                  "The same object is in one cell twice",
                                  "delete or move the copy"},
    [TL_RULE_UNREACHABLE_MAP] = {"unreachable-map", TL_WARNING, "No start leads to a map",
                                 "link it to the others, or waive it"},
    [TL_RULE_UNKNOWN_KIND] = {"unknown-kind", TL_WARNING, "No setting knows an object's kind",
                              "correct the kind, or add an [Object] section for it"},
    [TL_RULE_UNPORTABLE_PATH] = {"unportable-path", TL_WARNING, "A path holds only on one machine",
                                 "keep the file in the project, and name it by a relative path "},
    [TL_RULE_AUTOTILE_SEAM] = {"autotile-seam", TL_WARNING,
                               "The tiles of an Autotile do not fit together",
                               "correct its layout or its origin; tl-init --scan finds them"},
    [TL_RULE_UNCHECKED] =
        {"unchecked", TL_WARNING, "Some checks cannot be made",
         "add what it lacks, or name it with Start, Solid or Link in tileloom.ini"},
    [TL_RULE_UNDRAWABLE] = {"undrawable", TL_WARNING, "A map has something that cannot be drawn",
                            "change what the message names, or waive it"},
    [TL_RULE_NO_START] = {"no-start", TL_IGNORED, "A map has no start",
                          "add an object of the kind start"},
    [TL_RULE_UNUSED_TILE] = {"unused-tile", TL_IGNORED, "None of the maps uses a tile",
                             "use it, or take it out of the tileset"},
    [TL_RULE_TEXTURE_SEAM] = {"texture-seam", TL_IGNORED, "A ground tile does not tile with itself",
                              "retouch it so that opposite edges continue each other"},
    [TL_RULE_SPECK] = {"speck", TL_IGNORED, "A terrain is only one cell large",
                       "paint over it, or enlarge it"},
};

const tl_rule *tl_rules(void)
{
    return rules;
}

void tl_list_rule_ids(const char *ids[TL_RULES + 1])
{
    for (unsigned i = 0; i <= TL_RULES; i++)
        ids[i] = rules[i].id;
}

bool tl_find_rule(tl_context *ctx, tl_place place, const char *id, tl_rule_id *rule)
{
    const char *ids[TL_RULES + 1];
    tl_list_rule_ids(ids);
    int found = tl_find_word(id, ids);
    if (found < 0) {
        tl_hint hint = tl_suggest(id, ids);
        return tl_fail(ctx, place, "there is no rule \"%.60s\"; %s", id,
                       hint.near ? hint.text : "see tl_rules_describe");
    }
    *rule = (tl_rule_id)found;
    return true;
}

const char *tl_severity_name(tl_severity severity)
{
    static const char *const names[] = {"off", "warning", "error"};
    return names[severity];
}

void tl_rules_describe(bool json, tl_output *out)
{
    for (const tl_rule *rule = rules; !json && rule->id; rule++)
        tl_printf(out, "%-21s %-8s %s; %s\n", rule->id, tl_severity_name(rule->severity),
                  rule->summary, rule->remedy);
    if (!json)
        return;
    TL_JSON_FILE(root, out, TL_IN_LINE);
    TL_JSON_LIST(list, &root, "rules", TL_ON_LINES);
    for (const tl_rule *rule = rules; rule->id; rule++) {
        TL_JSON_OBJECT(object, &list, NULL, TL_IN_LINE);
        TL_JSON_PUT_NAMED(&object, {"rule", .text = rule->id},
                          {"severity", .text = tl_severity_name(rule->severity)},
                          {"summary", .text = rule->summary}, {"remedy", .text = rule->remedy});
    }
}
