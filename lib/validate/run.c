/* Checking files: each on a thread and with findings of its own, and then all of them as a game. */
#include "base/parallel.h"
#include "map/map.h"
#include "validate/level.h"
#include <tileloom/render.h>
#include <tileloom/search.h>

enum { LARGEST_PICTURE = 4096, MOST_WORKERS = 16 };

typedef struct {
    const char *path;
    const char *given; /* the same as the caller spelt it, which tells the search where to look */
    bool quiet;        /* only a link names it */
    bool checked;      /* as a game of its own */
    bool lacks_files;  /* it could only be read tolerantly */
    tl_buffer levels;  /* pointers */
    /* For the picture. */
    tl_map *map;
    tl_tileset *tileset, *carried; /* the second is freed with it */
    uint8_t *marks;
} input;

/* A tileset that the run has met. Its maps have its settings. */
typedef struct known_tileset {
    tl_art_source source;
    tl_tileset *tileset; /* NULL if it is unreadable */
    tl_settings settings;
    tl_validator validator;
    struct known_tileset *next;
} known_tileset;

typedef struct {
    tl_validator *root;
    const tl_game_files *files;
    tl_shelf *shelf;
    known_tileset *tilesets; /* by their paths, so that the threads' timing does not show */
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
    tl_level *level =
        add_level(in, own, part.map->source, tl_traits_of(part.map).level ? part.map->name : "");
    if (!level)
        return NULL;
    if (map->part_count &&
        !(level->world = tl_report_path(own.ctx, &level->validator.pool, map->source)))
        return NULL;
    level->lacks_files = in->lacks_files;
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
static bool merge_input(tl_validator *root, known_tileset *tilesets, tl_intern *seen,
                        const input *in)
{
    for (size_t i = 0; i < TL_ITEMS(in->levels, tl_level *); i++) {
        const tl_level *level = level_at(in, i);
        const uint32_t known = seen->count;
        uint32_t number = 0;
        uint64_t key[2];
        tl_fingerprint((const uint8_t *)level->file, strlen(level->file), key);
        key[0] ^= tl_hash(level->name, strlen(level->name), 0);
        tl_validator *user = root; /* who is to know which tiles it uses */
        for (known_tileset *t = tilesets; t; t = t->next)
            user = level->validator.settings == &t->settings ? &t->validator : user;
        if (!level->quiet &&
            !(tl_intern_add(root->ctx, seen, key, &number) &&
              (number < known ||
               (tl_validator_merge(root, &level->validator, level->file, level->name) &&
                tl_validator_merge_usage(user, &level->validator)))))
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
    TL_OWNED(tl_intern) seen = {.key_size = 2 * sizeof(uint64_t)};
    input in = {0};
    bool ok = !picture || make_marks(ctx, &in, map);
    for (size_t i = 0; ok && i < tl_part_count(map); i++) {
        const tl_map *part = tl_part_of(map, i).map;
        tl_level *level =
            add_part(&in, tl_validator_for_map(ctx, validator, validator->settings), map, i);
        if (level)
            level->own_art = tl_draws_own_art(part, tileset, false);
        ok = level && tl_inspect_map(level, part, level->own_art ? NULL : tileset,
                                     options ? options->cache : NULL);
    }
    ok = ok && check_alone(ctx, &in) && merge_input(validator, NULL, &seen, &in) &&
         (!picture || draw_picture(ctx, map, tileset, false, in.marks, picture));
    free_input(&in);
    return ok;
}

/* Loads and checks a tileset. If it cannot be loaded, that is the finding. */
static bool check_tileset(const run *r, tl_validator *validator, const tl_art_source *source,
                          const tl_map *map, tl_tileset **tileset)
{
    const tl_problem_sink sink = tl_validator_sink(validator);
    if ((*tileset = tl_art_source_load(validator->ctx, source, map, &sink)) &&
        r->files->transitions)
        (*tileset)->transitions = *r->files->transitions;
    return *tileset ? tl_validate_tileset(validator, *tileset, r->files->atlases)
                    : tl_take_obstacle(validator);
}

static void free_tileset(known_tileset *known)
{
    tl_tileset_free(known->tileset);
    tl_buffer_free(&known->settings.forbidden);
    tl_validator_clear(&known->validator);
    free(known);
}

static known_tileset *meet_tileset(tl_context *ctx, run *r, const tl_art_source *source,
                                   const tl_map *map)
{
    const tl_buffer pairs = r->root->settings->forbidden;
    known_tileset *known = tl_alloc(ctx, 1, sizeof *known);
    if (!known)
        return NULL;
    known->source = *source;
    known->settings = *r->root->settings;
    known->settings.forbidden = (tl_buffer){0};
    known->validator = tl_validator_for_map(ctx, r->root, &known->settings);
    if (!tl_buffer_add(ctx, &known->settings.forbidden, pairs.data, pairs.size) ||
        !check_tileset(r, &known->validator, source, map, &known->tileset)) {
        free_tileset(known);
        return NULL;
    }
    known->validator.ctx = r->root->ctx; /* a worker's does not last */
    known_tileset **link = &r->tilesets;
    while (*link && strcmp((*link)->source.path, source->path) < 0)
        link = &(*link)->next;
    known->next = *link;
    return *link = known;
}

/* Checks a tileset when the first map needs it.  TL_NO_ART is an error. */
static known_tileset *need_tileset(tl_context *ctx, run *r, const tl_art_source *source,
                                   const tl_map *map)
{
    tl_sys_lock(&r->root->lock);
    known_tileset *known = source->origin ? r->tilesets : NULL;
    while (known && strcmp(known->source.path, source->path) != 0 &&
           !tl_same_file(known->source.path, source->path))
        known = known->next;
    known = known ? known : meet_tileset(ctx, r, source, map);
    tl_sys_unlock(&r->root->lock);
    return known;
}

/* The line of the first mark that Git has left in a file; or 0. */
static unsigned conflict_line(const char *path)
{
    tl_context ctx = {0};
    TL_OWNED(tl_input) file = {0};
    if (!tl_is_file(path) || !tl_input_open(&ctx, path, &file))
        return 0;
    tl_lines lines;
    unsigned found = 0;
    for (bool text = tl_input_text(&ctx, &file, &lines); text && !found && tl_next_line(&lines);)
        found =
            lines.stop - lines.start >= 8 && !memcmp(lines.start, "<<<<<<< ", 8) ? lines.number : 0;
    return found;
}

static bool is_chosen(const run *r, const tl_map *map)
{
    const char *wanted = r->files->level;
    return !wanted || !*map->name || tl_same_word(wanted, map->name) ||
           tl_same_word(wanted, tl_path_name(map->name));
}

/* Nothing tells whether an unreadable map would have used the tileset, so that is checked too.
 * If the input was read, it is a world, and the error is that of its part `index`. */
static bool note_unreadable(tl_context *ctx, run *r, input *in, size_t index)
{
    const tl_map *part = in->map ? in->map->parts[index].map : NULL;
    const tl_message error = part ? *part->store->fault : ctx->error;
    tl_art_source source = {TL_NO_ART};
    known_tileset *known = NULL;
    if (error.status == TL_NO_MEMORY || error.status == TL_INTERRUPTED ||
        (!in->quiet && !tl_find_tileset(ctx, in->given, r->files->tileset, &source)) ||
        (source.origin && !(known = need_tileset(ctx, r, &source, NULL))))
        return false;
    const tl_validator own =
        tl_validator_for_map(ctx, r->root, known ? &known->settings : r->root->settings);
    tl_level *level =
        part ? add_part(in, own, in->map, index) : add_level(in, own, tl_input_name(in->path), "");
    if (!level || (part && !(level->uid = tl_pool_copy(ctx, &level->validator.pool, part->uid))))
        return false;
    level->unreadable = true;
    level->own_art = part != NULL;
    level->quiet |= part && !is_chosen(r, part);
    const unsigned line = error.status == TL_INVALID ? conflict_line(error.file) : 0;
    ctx->error = error;
    if (!line || !tl_rule_on(&level->validator, TL_RULE_MERGE_CONFLICT))
        return in->quiet || tl_take_obstacle(&level->validator);
    tl_set_error(ctx, TL_INVALID, tl_at(error.file, line), "Git has left a conflict here; %s",
                 tl_rules()[TL_RULE_MERGE_CONFLICT].remedy);
    ctx->error.status = TL_OK;
    return tl_store_obstacle(&level->validator, TL_RULE_MERGE_CONFLICT, &ctx->error);
}

static bool inspect_part(tl_context *ctx, run *r, input *in, size_t index)
{
    const tl_game_files *files = r->files;
    const tl_map *map = tl_part_of(in->map, index).map;
    tl_map as_given = *map;
    as_given.source = in->map->part_count ? map->source : in->given;
    tl_art_source source;
    if (!tl_find_art(ctx, &as_given, files->tileset, !files->replaces_art, &source))
        return false;
    /* An editor's map whose tilesets have no pictures can do without ours, too. */
    if (!source.origin && tl_traits_of(map).arranged && !map->exported)
        source.origin = TL_OWN_ART;
    known_tileset *known = NULL;
    if ((source.origin == TL_TILESET_FILE || (!source.origin && !in->quiet)) &&
        !(known = need_tileset(ctx, r, &source, map)))
        return false;
    tl_level *level = add_part(
        in, tl_validator_for_map(ctx, r->root, known ? &known->settings : r->root->settings),
        in->map, index);
    if (!level)
        return false;
    level->own_art = source.origin == TL_OWN_ART;
    level->quiet |= !is_chosen(r, map);
    /* Only a lone map carries pictures, so there is no earlier such tileset. */
    if (source.origin == TL_CARRIED_PICTURES &&
        !check_tileset(r, &level->validator, &source, map, &in->carried))
        return false;
    tl_tileset *tileset = known ? known->tileset : in->carried;
    in->tileset = in->tileset ? in->tileset : tileset;
    return tl_inspect_map(level, map, tileset, files->cache);
}

static bool check_choice(tl_context *ctx, const run *r, const tl_map *map)
{
    for (size_t i = 0; i < tl_part_count(map); i++)
        if (is_chosen(r, tl_part_of(map, i).map))
            return true;
    tl_set_error(ctx, TL_BAD_CALL, tl_in(map->source),
                 "there is no level \"%s\"; choose one of these with tl_game_files.level",
                 r->files->level);
    for (size_t i = 0; i < tl_part_count(map); i++)
        tl_add_detail(ctx, "  %s", tl_part_of(map, i).map->name);
    return false;
}

/* A missing tileset or template leaves the rest of a map to be checked. A pipe cannot be read
 * again. */
static bool load_input(tl_context *ctx, const run *r, input *in)
{
    const tl_game_files *files = r->files;
    in->map = files->load(ctx, files->user, in->path, r->shelf);
    in->lacks_files = !in->map && ctx->error.status == TL_MISSING_FILE && files->load_tolerantly &&
                      tl_is_file(in->path);
    if (in->lacks_files) {
        ctx->error.status = TL_OK;
        in->map = files->load_tolerantly(ctx, files->user, in->path, r->shelf);
    }
    return in->map != NULL;
}

static bool read_input(tl_context *ctx, void *user, TL_UNUSED unsigned worker, size_t number)
{
    run *r = user;
    input *in = &TL_ITEM(r->inputs, input, r->first_input + number);
    const bool drawn = r->files->picture && !in->quiet;
    if (!load_input(ctx, r, in))
        return note_unreadable(ctx, r, in, 0);
    bool ok =
        (in->quiet || check_choice(ctx, r, in->map)) && (!drawn || make_marks(ctx, in, in->map));
    bool linked = in->quiet;
    for (size_t i = 0; ok && i < tl_part_count(in->map); i++) {
        ok = tl_part_of(in->map, i).map->store->fault ? note_unreadable(ctx, r, in, i)
                                                      : inspect_part(ctx, r, in, i);
        linked |= ok && level_at(in, i)->validator.settings->picked[TL_FOR_LINK].count;
    }
    ok = ok && (r->files->level || tl_check_world_drawing(&level_at(in, 0)->validator, in->map));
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
            tl_path_is_absolute(paths[i]) && !tl_after(paths[i], "/dev/") && tl_is_file(paths[i]);
        input in = {absolute ? tl_path_from(ctx, &r->pool, NULL, paths[i]) : paths[i], paths[i],
                    quiet};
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
    TL_OWNED(tl_buffer) wanted = {0};
    bool ok = read_inputs(r, &game, r->files->paths, r->files->count, false);
    while (ok && (ok = tl_level_set_wants(ctx, &game, &wanted)) && wanted.size) {
        ok = read_inputs(r, &game, wanted.data, TL_ITEMS(wanted, char *), true);
        wanted.size = 0;
    }
    ok = ok && tl_level_set_check(ctx, &game);
    tl_level_set_free(&game);
    return ok;
}

static bool save_picture(const run *r, const input *in)
{
    tl_context *ctx = r->root->ctx;
    tl_tileset *tileset = in->tileset;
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

static bool take_tileset_findings(run *r)
{
    bool ok = true;
    for (known_tileset *known = r->tilesets; ok && known; known = known->next)
        ok = tl_validator_take_findings(r->root, &known->validator);
    return ok;
}

/* The rules that need every map to have been read. */
static bool check_whole(run *r)
{
    if (!tl_check_mentions(r->root) || !tl_validate_usage(r->root, NULL))
        return false;
    for (known_tileset *known = r->tilesets; known; known = known->next)
        if (known->tileset && !(tl_check_mentions(&known->validator) &&
                                tl_validate_usage(&known->validator, known->tileset)))
            return false;
    return r->tilesets ? take_tileset_findings(r)
                       : !tl_rule_on(r->root, TL_RULE_FORBIDDEN_NEIGHBOURS) ||
                             tl_check_forbidden_known(r->root);
}

static bool conclude(run *r)
{
    TL_OWNED(tl_intern) seen = {.key_size = 2 * sizeof(uint64_t)};
    bool all_read = r->files->count;
    bool ok = take_tileset_findings(r);
    for (size_t i = 0; ok && i < r->files->count; i++) {
        const input *in = &TL_ITEM(r->inputs, input, i);
        for (size_t k = 0; k < TL_ITEMS(in->levels, tl_level *); k++)
            all_read &= !level_at(in, k)->unreadable;
        ok = merge_input(r->root, r->tilesets, &seen, in) &&
             (!r->files->picture || save_picture(r, in));
    }
    return ok && (!all_read || check_whole(r));
}

/* A tileset is checked even if no map needs it: without maps, if it is named, or for atlases. */
static bool check_wanted_tileset(run *r)
{
    const tl_game_files *files = r->files;
    tl_art_source source;
    return (files->count && !files->replaces_art && !files->atlases) ||
           (tl_find_tileset(r->root->ctx, files->count ? *files->paths : NULL, files->tileset,
                            &source) &&
            need_tileset(r->root->ctx, r, &source, NULL));
}

bool tl_validate_files(tl_validator *validator, const tl_game_files *files)
{
    tl_context *ctx = validator->ctx;
    if ((files->cache || files->picture) && files->count != 1)
        return tl_bad_call(
            ctx, "tl_game_files.cache and tl_game_files.picture are about one map; name just one");
    run r = {validator, files, tl_shelf_new(ctx)};
    bool ok =
        r.shelf && check_wanted_tileset(&r) && (!files->count || check_game(&r)) && conclude(&r);
    for (size_t i = 0; i < TL_ITEMS(r.inputs, input); i++)
        free_input(&TL_ITEM(r.inputs, input, i));
    tl_buffer_free(&r.inputs);
    for (known_tileset *next = NULL; r.tilesets; r.tilesets = next) {
        next = r.tilesets->next;
        free_tileset(r.tilesets);
    }
    tl_shelf_free(r.shelf);
    tl_pool_free(&r.pool);
    return ok;
}
