/* Which files of the folder are ours: those that the last remap.json lists. Only they are ever
 * replaced or removed. */
#include "pack/packing.h"
#include "tiled/syntax/tree.h"

#include <tileloom/guard.h>

typedef struct {
    tl_packing *p;
    const cJSON *root; /* of the last remap.json; or NULL */
    tl_intern ours;    /* the ids of the files that it lists, and that are still there */
    tl_buffer wanted;  /* by those: the name under which this run writes it; or NULL */
} history;

static const char *in_folder(tl_packing *p, const char *name)
{
    return tl_path_join(p->ctx, &p->pool, p->options->folder, name);
}

static bool note_ours(history *h, const cJSON *item)
{
    tl_context *ctx = h->p->ctx;
    for (uint32_t number = 0; item; item = item->next) {
        const char *path = in_folder(h->p, cJSON_IsString(item) ? item->valuestring : "");
        if (!path)
            return false;
        const tl_entry file = tl_sys_entry(path);
        if (file.kind == TL_FILE_ENTRY && !tl_intern_add(ctx, &h->ours, file.id, &number))
            return false;
    }
    return tl_buffer_pad(ctx, &h->wanted, h->ours.count * sizeof(char *));
}

/* Notes in `wanted` which file it replaces, if any. */
static bool may_write(history *h, const char *name)
{
    const char *path = in_folder(h->p, name);
    const tl_entry file = path ? tl_sys_own_entry(path) : (tl_entry){0};
    uint32_t number = 0;
    if (file.kind != TL_FILE_ENTRY && file.kind != TL_LINK_ENTRY)
        return path != NULL;
    if (!h->wanted.data || !tl_intern_find(&h->ours, file.id, &number))
        return tl_fail_as(h->p->ctx, TL_CANNOT_WRITE, tl_in(path),
                          "packing would write over this file, which no earlier run has made; "
                          "move it, or choose another tl_pack_options.folder");
    TL_ITEM(h->wanted, const char *, number) = name;
    return true;
}

/* One that could not be removed would not be known as ours again. */
static bool remove_ours(tl_context *ctx, const char *path)
{
    const int failure = tl_sys_may_replace(path);
    return failure
               ? tl_fail_as(ctx, TL_CANNOT_WRITE, tl_in(path),
                            "cannot remove it: %s; close it there and run again", strerror(failure))
               : tl_output_remove(ctx, path);
}

static bool is_picture_of_ours(const char *name)
{
    const char *own = tl_after(name, TL_ATLAS_FOLDER "/") ? tl_after(name, TL_ATLAS_FOLDER "/")
                                                          : tl_after(name, TL_PICTURE_FOLDER "/");
    return own && !strpbrk(own, "/\\");
}

static bool list_new_files(tl_packing *p)
{
    bool ok = true;
    for (const tl_packed *m = p->files; ok && m < p->files + p->count; m++)
        ok = tl_buffer_add(p->ctx, &p->others, &m->name, sizeof m->name);
    for (size_t i = 0; ok && i < TL_ITEMS(p->copies, tl_copy); i++) {
        const tl_copy *copy = &TL_ITEM(p->copies, tl_copy, i);
        ok = copy->is_picture || tl_same_file(copy->source, copy->path) ||
             tl_buffer_add(p->ctx, &p->others, &copy->name, sizeof copy->name);
    }
    return ok;
}

static bool was_map(const history *h, const char *name)
{
    for (const cJSON *group = tl_tiled_first(h->root, "groups"); group; group = group->next)
        for (const cJSON *map = tl_tiled_first(group, "maps"); map; map = map->next)
            if (cJSON_IsString(map) && !strcmp(map->valuestring, name))
                return true;
    return false;
}

/* Pictures that are no longer needed go. Other files stay, and stay ours, for the game may name
 * them. */
static bool settle_leftovers(const history *h, const char *key)
{
    tl_packing *p = h->p;
    const bool pictures = !strcmp(key, "pictures");
    for (const cJSON *item = tl_tiled_first(h->root, key); item; item = item->next) {
        const char *name =
            tl_pool_copy(p->ctx, &p->pool, cJSON_IsString(item) ? item->valuestring : "");
        const char *path = name ? in_folder(p, name) : NULL;
        if (!path)
            return false;
        const tl_entry file = tl_sys_entry(path);
        uint32_t number = 0;
        if (file.kind != TL_FILE_ENTRY || !tl_intern_find(&h->ours, file.id, &number))
            continue;
        const char *wanted = TL_ITEM(h->wanted, const char *, number);
        /* Where case is ignored, a file that is replaced would keep its old spelling. */
        if (wanted && strcmp(wanted, name) != 0 && tl_same_word(wanted, name) &&
            !remove_ours(p->ctx, path))
            return false;
        if (wanted)
            continue;
        if (pictures ? is_picture_of_ours(name) && !remove_ours(p->ctx, path)
                     : !tl_buffer_add(p->ctx, &p->others, &name, sizeof name))
            return false;
        if (!pictures && was_map(h, name))
            tl_warn(p->ctx, tl_in(path),
                    "an earlier run packed this map, and its atlases are now replaced; pack it "
                    "with the others, or remove it");
    }
    return true;
}

/* The result does not depend on the old list, so that is read past the caller's hooks. */
bool tl_pack_claim_folder(tl_packing *p)
{
    tl_context unwatched = {0};
    TL_OWNED(tl_input) input = {0};
    TL_OWNED(tl_json) old = {0};
    history h = {p, .ours.key_size = 2 * sizeof(uint64_t)};
    const char *path = in_folder(p, TL_REMAP_FILE);
    const bool there = path && tl_is_file(path);
    if (there && !tl_input_open(&unwatched, path, &input)) {
        p->ctx->error = unwatched.error;
        return false;
    }
    if (there && tl_json_parse(&unwatched, &input, NULL, &old) &&
        !strcmp(tl_json_text(old.root, "tileloom", ""), "remap"))
        h.root = old.root;
    bool ok = path && (h.root || may_write(&h, TL_REMAP_FILE)) && list_new_files(p) &&
              note_ours(&h, tl_tiled_first(h.root, "pictures")) &&
              note_ours(&h, tl_tiled_first(h.root, "files"));
    for (size_t i = 0; ok && i < TL_ITEMS(p->others, char *); i++)
        ok = may_write(&h, TL_ITEM(p->others, char *, i));
    for (size_t i = 0; ok && i < TL_ITEMS(p->pictures, char *); i++)
        ok = may_write(&h, TL_ITEM(p->pictures, char *, i));
    ok = ok && settle_leftovers(&h, "pictures") && settle_leftovers(&h, "files");
    tl_intern_free(&h.ours);
    tl_buffer_free(&h.wanted);
    return ok;
}
