/* Checking files: each on a thread and with findings of its own, and then all of them as a game. */
#include "base/parallel.h"
#include "validate/level.h"
#include <tileloom/render.h>

enum { LARGEST_PICTURE = 4096, MOST_WORKERS = 16 };

typedef struct {
    const char *path;
    bool quiet;       /* only a link names it */
    bool checked;     /* as a game of its own */
    tl_buffer levels; /* pointers */
    /* For the picture. */
    tl_map *map;
    tl_tileset *carried;
    uint8_t *marks;
} input;

typedef struct {
    tl_validator *root;
    const tl_game_files *files;
    tl_settings without_tileset; /* for the maps that do not use it, whenever it may be loaded */
    tl_shelf *shelf;
    tl_tileset *tileset; /* NULL also if it is unreadable */
    bool tileset_tried;
    tl_buffer inputs;
    size_t first_input; /* of those being read */
    tl_pool pool;
} run;

static tl_level *level_at(const input *in, size_t index)
{
    return TL_ITEM(in->levels, tl_level *, index);
}

static tl_level *add_level(input *in, tl_validator own, const char *source, const char *name)
{
    tl_level *level = tl_level_new(own, source, name);
    if (level && !tl_buffer_add(own.ctx, &in->levels, &level, sizeof(tl_level *))) {
        tl_level_free(level);
        return NULL;
    }
    if (level)
        level->quiet = in->quiet;
    return level;
}

/* The marks of a world's maps follow each other. */
static tl_level *add_part(input *in, tl_validator own, const tl_map *map, size_t index)
{
    const tl_world_part part = tl_part_of(map, index);
    tl_level *level = add_level(in, own, part.map->source, *part.map->uid ? part.map->name : "");
    if (!level)
        return NULL;
    level->x = part.x;
    level->y = part.y;
    if (in->marks)
        level->marks = index
                           ? level_at(in, index - 1)->marks + tl_map_area(map->parts[index - 1].map)
                           : in->marks;
    return level;
}

static bool make_marks(tl_context *ctx, input *in, const tl_map *map)
{
    size_t area = 0;
    for (size_t i = 0; i < tl_part_count(map); i++)
        area += tl_map_area(tl_part_of(map, i).map);
    return (in->marks = tl_alloc(ctx, area, 1)) != NULL;
}

static bool draw_picture(tl_context *ctx, const tl_map *map, tl_tileset *tileset, bool keep_art,
                         const uint8_t *marks, tl_output *out)
{
    tl_render_options options = {.marks = marks, .tolerant = true, .keep_art = keep_art};
    tl_box box = {0};
    for (size_t i = 0; i < tl_part_count(map); i++) {
        const tl_world_part part = tl_part_of(map, i);
        const tl_projection p =
            tl_projection_of(part.map, tileset ? tileset->tile_width : part.map->tile_width,
                             tileset ? tileset->tile_height : part.map->tile_height);
        box = tl_box_around(
            box, tl_box_moved(tl_cells_box(&p, tl_map_bounds(part.map)), part.x, part.y));
    }
    if (TL_MAX(box.right - box.left, box.bottom - box.top) > LARGEST_PICTURE)
        options.fit_width = options.fit_height = LARGEST_PICTURE;
    return tl_render_png(ctx, map, tileset, &options, out);
}

static bool join_game(tl_context *ctx, tl_level_set *game, const input *in)
{
    for (size_t i = 0; i < TL_ITEMS(in->levels, tl_level *); i++)
        if (!tl_level_set_add(ctx, game, level_at(in, i), !in->quiet))
            return false;
    return true;
}

static bool check_alone(tl_context *ctx, input *in)
{
    tl_level_set game = TL_NO_LEVELS;
    bool ok = join_game(ctx, &game, in) && tl_level_set_check(ctx, &game);
    tl_level_set_free(&game);
    for (size_t i = 0; i < TL_ITEMS(in->levels, tl_level *); i++)
        tl_level_shed(level_at(in, i));
    in->checked = true;
    return ok;
}

/* A map that a world and the caller both name counts once. */
static bool merge_input(tl_validator *root, tl_intern *seen, const input *in)
{
    for (size_t i = 0; i < TL_ITEMS(in->levels, tl_level *); i++) {
        const tl_level *level = level_at(in, i);
        const uint32_t known = seen->count;
        uint32_t number = 0;
        uint64_t key[2];
        tl_fingerprint((const uint8_t *)level->file, strlen(level->file), key);
        key[0] ^= tl_hash(level->name, strlen(level->name), 0);
        if (!level->quiet && !(tl_intern_add(root->ctx, seen, key, &number) &&
                               (number < known || tl_validator_merge(root, &level->validator,
                                                                     level->file, level->name))))
            return false;
    }
    return true;
}

static void free_input(input *in)
{
    for (size_t i = 0; i < TL_ITEMS(in->levels, tl_level *); i++)
        tl_level_free(level_at(in, i));
    tl_buffer_free(&in->levels);
    tl_tileset_free(in->carried);
    tl_map_free(in->map);
    free(in->marks);
}

bool tl_validate_map(tl_validator *validator, const tl_map *map, tl_tileset *tileset,
                     const tl_validate_options *options)
{
    tl_context *ctx = validator->ctx;
    tl_output *picture = options && (tileset || map->own_art) ? options->picture : NULL;
    tl_intern seen = {.key_size = 2 * sizeof(uint64_t)};
    input in = {0};
    bool ok = !picture || make_marks(ctx, &in, map);
    for (size_t i = 0; ok && i < tl_part_count(map); i++) {
        const tl_map *part = tl_part_of(map, i).map;
        tl_level *level =
            add_part(&in, tl_validator_for_map(ctx, validator, validator->settings), map, i);
        if (level) /* a tileset that was made from the map's pictures is the same art, or less of it
                    */
            level->own_art = part->own_art && !(tileset && tileset->ini_path);
        ok = level && tl_inspect_map(level, part, level->own_art ? NULL : tileset,
                                     options ? options->cache : NULL);
    }
    ok = ok && check_alone(ctx, &in) && merge_input(validator, &seen, &in) &&
         (!picture || draw_picture(ctx, map, tileset, false, in.marks, picture));
    tl_intern_free(&seen);
    free_input(&in);
    return ok;
}

/* Checks a tileset that was just loaded. If it is NULL, that is the finding. */
static bool check_tileset(const run *r, tl_validator *validator, tl_tileset *tileset)
{
    if (tileset && r->files->transitions)
        tileset->transitions = *r->files->transitions;
    return tileset ? tl_validate_tileset(validator, tileset, r->files->atlases)
                   : tl_validator_take_error(validator);
}

static bool need_tileset(tl_context *ctx, run *r)
{
    if (!r->files->tileset)
        return tl_fail_as(ctx, TL_CANNOT_OPEN, tl_in("tileset.ini"),
                          "there is no tileset here; name one with -t, or start one with tl-init");
    tl_validator *root = r->root;
    bool ok = true;
    tl_sys_lock(&root->lock);
    if (!r->tileset_tried) {
        tl_context *callers = root->ctx;
        const tl_problem_sink sink = tl_validator_sink(root);
        root->ctx = ctx;
        r->tileset = tl_tileset_load(ctx, r->files->tileset, &sink);
        ok = r->tileset_tried = check_tileset(r, root, r->tileset);
        if (!ok) {
            tl_tileset_free(r->tileset);
            r->tileset = NULL;
        }
        root->ctx = callers;
    }
    tl_sys_unlock(&root->lock);
    return ok;
}

/* The line of the first mark that Git has left in a file; or 0. */
static unsigned conflict_line(const char *path)
{
    tl_context ctx = {0};
    tl_input file;
    if (!tl_is_file(path) || !tl_input_open(&ctx, path, &file))
        return 0;
    tl_lines lines;
    unsigned found = 0;
    for (bool text = tl_input_text(&ctx, &file, &lines); text && !found && tl_next_line(&lines);)
        found =
            lines.stop - lines.start >= 8 && !memcmp(lines.start, "<<<<<<< ", 8) ? lines.number : 0;
    tl_input_close(&file);
    return found;
}

/* Nothing tells whether an unreadable map would have used the tileset, so that is checked too. */
static bool note_unreadable(tl_context *ctx, run *r, input *in)
{
    const tl_message error = ctx->error;
    const bool tileset = r->files->tileset && !in->quiet;
    if (error.status == TL_NO_MEMORY || error.status == TL_INTERRUPTED ||
        (tileset && !need_tileset(ctx, r)))
        return false;
    tl_level *level = add_level(
        in, tl_validator_for_map(ctx, r->root, tileset ? r->root->settings : &r->without_tileset),
        tl_input_name(in->path), "");
    if (!level)
        return false;
    level->unreadable = true;
    const unsigned line = error.status == TL_INVALID ? conflict_line(error.file) : 0;
    if (line && tl_rule_on(&level->validator, TL_RULE_MERGE_CONFLICT))
        return tl_add_finding(&level->validator, TL_RULE_MERGE_CONFLICT, tl_at(error.file, line),
                              "Git has left a conflict here");
    ctx->error = error;
    return in->quiet || tl_validator_take_error(&level->validator);
}

static bool is_chosen(const run *r, const tl_map *map)
{
    const char *wanted = r->files->level;
    return !wanted || !*map->name || tl_same_word(wanted, map->name) ||
           tl_same_word(wanted, tl_path_name(map->name));
}

static bool inspect_part(tl_context *ctx, run *r, input *in, size_t index)
{
    const tl_game_files *files = r->files;
    const tl_map *map = tl_part_of(in->map, index).map;
    /* An editor's map whose tilesets have no pictures can do without ours, too. */
    const bool own_art =
        !files->replaces_art &&
        (map->own_art || (!files->tileset && map->stratum_count && !map->exported));
    const bool carries = !own_art && !files->replaces_art && map->picture_count;
    const bool shared = !own_art && !carries && (files->tileset || !in->quiet);
    if (shared && !need_tileset(ctx, r))
        return false;
    tl_level *level = add_part(
        in, tl_validator_for_map(ctx, r->root, shared ? r->root->settings : &r->without_tileset),
        in->map, index);
    if (!level)
        return false;
    level->own_art = own_art;
    level->quiet |= !is_chosen(r, map);
    if (carries) {
        const tl_problem_sink sink = tl_validator_sink(&level->validator);
        tl_tileset_free(in->carried);
        in->carried = tl_tileset_from_map(ctx, map, &sink);
        if (!check_tileset(r, &level->validator, in->carried))
            return false;
    }
    return tl_inspect_map(level, map,
                          shared    ? r->tileset
                          : carries ? in->carried
                                    : NULL,
                          files->cache);
}

static bool check_choice(tl_context *ctx, const run *r, const tl_map *map)
{
    for (size_t i = 0; i < tl_part_count(map); i++)
        if (is_chosen(r, tl_part_of(map, i).map))
            return true;
    tl_set_error(ctx, TL_BAD_CALL, tl_in(map->source),
                 "there is no level \"%s\"; choose one of these with --level", r->files->level);
    for (size_t i = 0; i < tl_part_count(map); i++)
        tl_add_detail(&ctx->error, "  %s", tl_part_of(map, i).map->name);
    return false;
}

static bool read_input(tl_context *ctx, void *user, unsigned worker, size_t number)
{
    (void)worker;
    run *r = user;
    input *in = &TL_ITEM(r->inputs, input, r->first_input + number);
    const bool drawn = r->files->picture && !in->quiet;
    in->map = r->files->load(ctx, r->files->user, in->path, r->shelf);
    if (!in->map)
        return note_unreadable(ctx, r, in);
    bool ok =
        (in->quiet || check_choice(ctx, r, in->map)) && (!drawn || make_marks(ctx, in, in->map));
    bool linked = in->quiet;
    for (size_t i = 0; ok && i < tl_part_count(in->map); i++) {
        ok = inspect_part(ctx, r, in, i);
        linked |= ok && level_at(in, i)->validator.settings->link_count;
    }
    if (!drawn) {
        tl_tileset_free(in->carried);
        tl_map_free(in->map);
        in->carried = NULL;
        in->map = NULL;
    }
    return ok && (linked || check_alone(ctx, in));
}

/* An absolute path would make those within the map look absolute too. */
static bool read_inputs(run *r, tl_level_set *game, const char *const *paths, size_t count,
                        bool quiet)
{
    tl_context *ctx = r->root->ctx;
    r->first_input = TL_ITEMS(r->inputs, input);
    for (size_t i = 0; i < count; i++) {
        const bool absolute =
            *paths[i] == '/' && !tl_after(paths[i], "/dev/") && tl_is_file(paths[i]);
        input in = {absolute ? tl_path_from(ctx, &r->pool, NULL, paths[i]) : paths[i], quiet};
        if (!in.path || !tl_buffer_add(ctx, &r->inputs, &in, sizeof in))
            return false;
    }
    const tl_tasks tasks = {count, tl_worker_count(ctx, TL_MIN(count, MOST_WORKERS)), r,
                            read_input};
    bool ok = count == 1 ? read_input(ctx, r, 0, 0) : tl_run_tasks(ctx, &tasks);
    for (size_t i = r->first_input; ok && i < r->first_input + count; i++)
        ok = TL_ITEM(r->inputs, input, i).checked ||
             join_game(ctx, game, &TL_ITEM(r->inputs, input, i));
    return ok;
}

/* Reads the named files, and then the maps that their links lead to, and so on. */
static bool check_game(run *r)
{
    tl_context *ctx = r->root->ctx;
    tl_level_set game = TL_NO_LEVELS;
    tl_buffer wanted = {0};
    bool ok = read_inputs(r, &game, r->files->paths, r->files->count, false);
    while (ok && (ok = tl_level_set_wants(ctx, &game, &wanted)) && wanted.size) {
        ok = read_inputs(r, &game, wanted.data, TL_ITEMS(wanted, char *), true);
        wanted.size = 0;
    }
    ok = ok && tl_level_set_check(ctx, &game);
    tl_buffer_free(&wanted);
    tl_level_set_free(&game);
    return ok;
}

static bool save_picture(const run *r, const input *in)
{
    tl_context *ctx = r->root->ctx;
    tl_tileset *tileset = in->carried ? in->carried : level_at(in, 0)->own_art ? NULL : r->tileset;
    if (!in->map || (!tileset && !level_at(in, 0)->own_art))
        return true;
    const bool chosen = r->files->level && in->map->part_count;
    size_t index = 0;
    while (chosen && !is_chosen(r, in->map->parts[index].map))
        index++;
    tl_output *out = tl_output_open(ctx, r->files->picture);
    return out && tl_output_close(
                      out, draw_picture(ctx, chosen ? in->map->parts[index].map : in->map, tileset,
                                        !r->files->replaces_art, level_at(in, index)->marks, out));
}

static bool conclude(run *r)
{
    tl_intern seen = {.key_size = 2 * sizeof(uint64_t)};
    bool all_read = true;
    bool ok = true;
    for (size_t i = 0; ok && i < r->files->count; i++) {
        const input *in = &TL_ITEM(r->inputs, input, i);
        all_read &= !level_at(in, 0)->unreadable;
        ok = merge_input(r->root, &seen, in) && (!r->files->picture || save_picture(r, in));
    }
    tl_intern_free(&seen);
    if (!ok || !all_read)
        return ok;
    const tl_link_rule *link = r->root->settings->links;
    if (link->kind && r->root->totals.maps > 1 && !r->root->totals.links &&
        !tl_add_finding(r->root, TL_RULE_UNCHECKED, link->place,
                        "no map has a link of the kind %.60s", link->kind))
        return false;
    return r->tileset_tried ? !r->tileset || tl_validate_usage(r->root, r->tileset)
                            : !tl_rule_on(r->root, TL_RULE_FORBIDDEN_NEIGHBOURS) ||
                                  tl_check_forbidden_known(r->root);
}

bool tl_validate_files(tl_validator *validator, const tl_game_files *files)
{
    tl_context *ctx = validator->ctx;
    if ((files->cache || files->picture) && files->count != 1)
        return tl_bad_call(ctx, "--cache and --picture are about one map; name just one");
    run r = {validator, files, *validator->settings, tl_shelf_new(ctx)};
    const tl_buffer pairs = r.without_tileset.forbidden;
    r.without_tileset.forbidden = (tl_buffer){0};
    bool ok =
        r.shelf &&
        (!pairs.size || tl_buffer_add(ctx, &r.without_tileset.forbidden, pairs.data, pairs.size)) &&
        ((files->count && !files->replaces_art && !files->atlases) || need_tileset(ctx, &r)) &&
        (!files->count || (check_game(&r) && conclude(&r)));
    for (size_t i = 0; i < TL_ITEMS(r.inputs, input); i++)
        free_input(&TL_ITEM(r.inputs, input, i));
    tl_buffer_free(&r.inputs);
    tl_buffer_free(&r.without_tileset.forbidden);
    tl_tileset_free(r.tileset);
    tl_shelf_free(r.shelf);
    tl_pool_free(&r.pool);
    return ok;
}
