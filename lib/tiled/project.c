/* Finding a map's .tiled-project, and reading its classes and enums. */
#include "map/copy.h"
#include "map/shelf.h"
#include "tiled/read.h"

/* Classes may hold each other, so a small file could describe a vast value. */
enum { MOST_MEMBERS = 1 << 12, DEEPEST_CLASS = 32, MOST_FOLDERS = 64 };
enum { OBJECT_TYPE_USES = 1 << TL_CLASS_OF_OBJECT | 1 << TL_CLASS_OF_TILE };

typedef struct {
    tl_tiled_type type;
    enum { UNFILLED, FILLING, FILLED } state;
} project_class;

struct tl_tiled_project {
    tl_pool pool;
    const char *path;  /* NULL if there is none */
    const char *rules; /* NULL if it names none */
    tl_buffer classes; /* project_class; the enums too, which have no uses */
    tl_message fault;  /* that kept it from being read */
    bool broken;       /* that is, it is no JSON */
};

static project_class *find_class(const tl_tiled_project *project, const char *name,
                                 tl_class_use use)
{
    project_class *classes = project->classes.data;
    for (size_t i = 0; i < TL_ITEMS(project->classes, project_class); i++)
        if (classes[i].type.uses >> use & 1 && !strcmp(classes[i].type.name, name))
            return &classes[i];
    return NULL;
}

/* A fault is kept until something is asked of the project. */
static bool is_sound(tl_context *ctx, const tl_tiled_project *project)
{
    if (!project || !project->fault.status)
        return true;
    ctx->error = project->fault;
    return false;
}

bool tl_tiled_type_at(tl_context *ctx, const tl_tiled_project *project, size_t index,
                      const tl_tiled_type **type)
{
    const bool known = project && index < TL_ITEMS(project->classes, project_class);
    *type = known ? &TL_ITEM(project->classes, project_class, index).type : NULL;
    return is_sound(ctx, project);
}

bool tl_tiled_class(tl_context *ctx, const tl_tiled_project *project, const char *name,
                    tl_class_use use, tl_properties *members)
{
    *members = (tl_properties){0};
    if (!project || !name || !*name)
        return true;
    if (!is_sound(ctx, project))
        return false;
    const project_class *found = find_class(project, name, use);
    *members = found ? found->type.members : *members;
    return true;
}

const char *tl_tiled_project_path(const tl_tiled_project *project)
{
    return project ? project->path : "";
}

bool tl_tiled_project_rules(tl_context *ctx, const tl_tiled_project *project, const char **path)
{
    *path = project ? project->rules : NULL;
    return is_sound(ctx, project);
}

/* Before there was "useAs", a class was only a property's type. */
static unsigned read_uses(const cJSON *list)
{
    static const char *const words[] = {"property", "map",     "layer", "object",
                                        "tile",     "tileset", NULL};
    unsigned uses = cJSON_IsArray(list) ? 0 : 1U << TL_CLASS_OF_PROPERTY;
    for (const cJSON *item = list ? list->child : NULL; item; item = item->next) {
        int use = cJSON_IsString(item) ? tl_find_word(item->valuestring, words) : -1;
        uses |= use < 0 ? 0 : 1U << use;
    }
    return uses;
}

/* Takes the values from `*room`, and gives false if they are too many or too deep. */
static bool fits(tl_properties values, unsigned depth, size_t *room)
{
    if (values.count > *room || depth > DEEPEST_CLASS)
        return false;
    *room -= values.count;
    for (size_t i = 0; i < values.count; i++)
        if (!fits(tl_members(&values.items[i]), depth + 1, room))
            return false;
    return true;
}

static bool too_large(const tl_tiled_file *file, const project_class *class)
{
    return tl_fail(file->ctx, tl_in(file->path),
                   "the class \"%s\" holds itself, or more than %d members, or classes more than "
                   "%d deep; simplify it",
                   class->type.name, MOST_MEMBERS, DEEPEST_CLASS);
}

/* A member that is of a class states only where it differs from that, which is filled first. */
static bool fill_class(const tl_tiled_file *file, project_class *class, unsigned depth)
{
    if (class->state == FILLED)
        return true;
    if (class->state == FILLING || depth > DEEPEST_CLASS)
        return too_large(file, class);
    class->state = FILLING;
    tl_property *members = (tl_property *)class->type.members.items;
    for (size_t i = 0; i < class->type.members.count; i++) {
        project_class *inner =
            members[i].type == TL_RECORD
                ? find_class(file->project, members[i].class_name, TL_CLASS_OF_PROPERTY)
                : NULL;
        if (inner && (!fill_class(file, inner, depth + 1) ||
                      !tl_tiled_complete_value(file, inner->type.members, &members[i])))
            return false;
    }
    class->state = FILLED;
    return fits(class->type.members, 0, &(size_t){MOST_MEMBERS}) || too_large(file, class);
}

static bool add_class(const tl_tiled_file *file, tl_tiled_project *project, const cJSON *node,
                      const char *members_key, unsigned uses)
{
    const tl_keeper keeper = {file->ctx, file->pool, tl_in(file->path)};
    project_class class = {{tl_json_text(node, "name", ""), uses}};
    return tl_tiled_read_properties(file, tl_json_get(node, members_key), NULL,
                                    &class.type.members) &&
           tl_keep_text(&keeper, &class.type.name) &&
           tl_keep_properties(&keeper, &class.type.members) &&
           tl_guard_values(file->ctx, class.type.members.items, class.type.members.count) &&
           tl_buffer_add(file->ctx, &project->classes, &class, sizeof class);
}

static bool add_enum(const tl_tiled_file *file, tl_tiled_project *project, const cJSON *node)
{
    const cJSON *values = tl_json_get(node, "values");
    const char **word =
        tl_pool_alloc(file->ctx, file->pool, (size_t)cJSON_GetArraySize(values) + 1, sizeof *word);
    const project_class made = {
        {tl_pool_copy(file->ctx, file->pool, tl_json_text(node, "name", "")), .values = word,
         .flags = tl_json_flag(node, "valuesAsFlags"),
         .numbered = !strcmp(tl_json_text(node, "storageType", ""), "int")}};
    for (const cJSON *v = values ? values->child : NULL; word && v; v = v->next)
        if (!(*word++ =
                  tl_pool_copy(file->ctx, file->pool, cJSON_IsString(v) ? v->valuestring : "")))
            return false;
    return word && made.type.name &&
           tl_buffer_add(file->ctx, &project->classes, &made, sizeof made);
}

/* The elements are none of a map's, and their properties have a "default" for a "value". */
static bool add_xml_types(tl_tiled_file *file, tl_tiled_project *project)
{
    if (!tl_tiled_parse(file->ctx, &file->input, "objecttypes", &file->tree))
        return false;
    for (const cJSON *node = tl_tiled_first(file->tree.json.root, TL_XML_ELEMENTS); node;
         node = node->next) {
        for (const cJSON *item = tl_tiled_first(node, TL_XML_ELEMENTS); item; item = item->next)
            if (tl_json_get(item, "default"))
                tl_json_get(item, "default")->string = (char *)"value";
        if (!add_class(file, project, node, TL_XML_ELEMENTS, OBJECT_TYPE_USES))
            return false;
    }
    return true;
}

static bool add_json_types(tl_tiled_file *file, tl_tiled_project *project)
{
    const char *text =
        tl_pool_text(file->ctx, file->pool, (const char *)file->input.bytes, file->input.size);
    cJSON *list = text ? tl_json_value(file->ctx, text) : NULL;
    file->tree.json = (tl_json){file->ctx, file->path, list};
    if (!list || !cJSON_IsArray(list))
        return file->ctx->error.status != TL_NO_MEMORY &&
               tl_fail(file->ctx, tl_in(file->path),
                       "this is no JSON list of object types; mend or restore the file");
    for (const cJSON *node = list->child; node; node = node->next)
        if (!add_class(file, project, node, "properties", OBJECT_TYPE_USES))
            return false;
    return true;
}

/* Before Tiled 1.9, objects and tiles had their defaults in a file that the project names. Tiled
 * still lets them win over its classes, and passes over a file that is missing. */
static bool add_object_types(const tl_tiled_file *of_project, tl_tiled_project *project)
{
    const char *name = tl_json_text(of_project->tree.json.root, "objectTypesFile", "");
    tl_tiled_file file = {of_project->ctx, of_project->pool};
    if (!*name || !(file.path = tl_path_beside(file.ctx, file.pool, of_project->path, name)))
        return !*name;
    if (!tl_is_file(file.path))
        return tl_depend_on_absence(file.ctx, file.path);
    bool json = tl_same_word(tl_path_extension(name), ".json");
    bool ok = tl_input_open(file.ctx, file.path, &file.input) &&
              (json ? add_json_types : add_xml_types)(&file, project);
    tl_tiled_close(&file);
    return ok;
}

static bool read_classes(tl_tiled_file *file, tl_tiled_project *project)
{
    bool ok = add_object_types(file, project);
    for (const cJSON *node = tl_tiled_first(file->tree.json.root, "propertyTypes"); ok && node;
         node = node->next)
        ok = !strcmp(tl_json_text(node, "type", ""), "class")
                 ? add_class(file, project, node, "members", read_uses(tl_json_get(node, "useAs")))
                 : add_enum(file, project, node);
    file->project = project;
    for (size_t i = 0; ok && i < TL_ITEMS(project->classes, project_class); i++)
        ok = fill_class(file, &TL_ITEM(project->classes, project_class, i), 0);
    return ok;
}

static bool read_rules_path(const tl_tiled_file *file, tl_tiled_project *project)
{
    const char *name = tl_json_text(file->tree.json.root, "automappingRulesFile", "");
    return !*name || (project->rules = tl_path_beside(file->ctx, file->pool, file->path, name));
}

static bool open_project(tl_tiled_file *file)
{
    return tl_input_open(file->ctx, file->path, &file->input) &&
           tl_json_parse(file->ctx, &file->input, (const char *const[]){NULL}, &file->tree.json);
}

/* Sets `*holds` if the map lies within one of the project's "folders". */
static bool holds_map(const tl_tiled_file *file, const char *map, bool *holds)
{
    *holds = false;
    for (const cJSON *item = tl_tiled_first(file->tree.json.root, "folders"); item && !*holds;
         item = item->next) {
        const char *inside = tl_pool_printf(file->ctx, file->pool, "%s/",
                                            cJSON_IsString(item) ? item->valuestring : ".");
        const char *way = inside ? tl_path_beside(file->ctx, file->pool, file->path, inside) : NULL;
        if (!way || !(way = tl_path_from(file->ctx, file->pool, way, map)))
            return false;
        *holds = !tl_after(way, "../");
    }
    return true;
}

/* Of several in one folder, those count that list the map's folder, or else all; and they must
 * agree. */
static bool choose(tl_context *ctx, tl_tiled_project *project, const tl_buffer *paths,
                   const char *map)
{
    tl_tiled_file best = {0};
    const char *rival = NULL;
    bool held = false;
    bool ok = true;
    for (size_t i = 0; ok && i < TL_ITEMS(*paths, char *); i++) {
        tl_tiled_file file = {ctx, &project->pool, TL_ITEM(*paths, const char *, i)};
        bool holds = false;
        project->broken = !open_project(&file);
        ok = !project->broken && holds_map(&file, map, &holds);
        if (ok && (!i || holds > held)) {
            tl_tiled_close(&best);
            best = file;
            held = holds;
            rival = NULL;
            continue;
        }
        const cJSON *types = tl_json_get(file.tree.json.root, "propertyTypes");
        const cJSON *known = tl_json_get(best.tree.json.root, "propertyTypes");
        if (ok && holds == held && types != known && !cJSON_Compare(types, known, true))
            rival = file.path;
        tl_tiled_close(&file);
    }
    project->path = ok ? best.path : project->path;
    ok = ok &&
         (!rival || tl_fail(ctx, tl_in(best.path),
                            "this project and %s have different classes, and either may be that "
                            "of %s; list its folder in only one of them",
                            rival, map)) &&
         read_rules_path(&best, project) && read_classes(&best, project);
    tl_tiled_close(&best);
    return ok;
}

typedef struct {
    tl_context *ctx;
    tl_pool *pool;
    const char *folder; /* empty, or closed by a slash */
    tl_buffer paths;
    bool top, failed;
} search;

static bool note_name(void *user, const char *name)
{
    search *s = user;
    s->top |= !strcmp(name, ".git");
    if (*name == '.' || !tl_same_word(tl_path_extension(name), ".tiled-project"))
        return true;
    const char *path = tl_path_join(s->ctx, s->pool, s->folder, name);
    s->failed =
        !path || (tl_is_file(path) && !tl_buffer_add(s->ctx, &s->paths, &path, sizeof path));
    return !s->failed;
}

/* The shorter spelling is taken if it is the same folder, which it is not behind a link. */
static const char *folder_above(search *s)
{
    const size_t length = strlen(s->folder);
    size_t kept = length - (length > 0);
    while (kept && s->folder[kept - 1] != '/')
        kept--;
    const char *longer = tl_path_join(s->ctx, s->pool, s->folder, "../");
    const char *shorter = longer ? tl_pool_text(s->ctx, s->pool, s->folder, kept) : NULL;
    if ((s->failed = !shorter) || tl_same_file(longer, length ? s->folder : "."))
        return NULL;
    return tl_same_file(longer, kept ? shorter : ".") ? shorter : longer;
}

static int compare_paths(const void *a, const void *b)
{
    return strcmp(*(const char *const *)a, *(const char *const *)b);
}

/* The nearest folder that has any, up to the top of a git repository. */
static bool find_and_read(tl_context *ctx, tl_tiled_project *project, const char *folder,
                          const char *map)
{
    search s = {ctx, &project->pool, folder};
    for (unsigned i = 0; s.folder && i < MOST_FOLDERS; i++) {
        (void)tl_sys_list(*s.folder ? s.folder : ".", note_name, &s);
        s.folder = s.failed || s.top || s.paths.size ? NULL : folder_above(&s);
    }
    bool ok = !s.failed;
    if (ok && s.paths.size) {
        qsort(s.paths.data, TL_ITEMS(s.paths, char *), sizeof(char *), compare_paths);
        project->path = TL_ITEM(s.paths, const char *, 0);
        if (!choose(ctx, project, &s.paths, map) && (ok = ctx->error.status != TL_NO_MEMORY)) {
            project->fault = ctx->error;
            ctx->error.status = TL_OK;
        }
    }
    tl_buffer_free(&s.paths);
    return ok;
}

static void discard(void *thing)
{
    tl_tiled_project *project = thing;
    tl_buffer_free(&project->classes);
    tl_pool_free(&project->pool);
    free(thing);
}

bool tl_tiled_find_project(tl_context *ctx, tl_shelf *shelf, const char *path,
                           const tl_read_options *options, const tl_tiled_project **project)
{
    TL_OWNED(tl_pool) scratch = {0};
    path = path && !tl_after(path, "/dev/") ? path : "-";
    const char *folder = tl_path_beside(ctx, &scratch, path, "");
    tl_shelf_item *item = folder ? tl_shelf_find(ctx, shelf, TL_SHELVED_PROJECT, folder) : NULL;
    if (!item)
        return false;
    tl_shelf_hold(item, true);
    item->discard = discard;
    if (!item->thing && (item->thing = tl_alloc(ctx, 1, sizeof **project)) &&
        !find_and_read(ctx, item->thing, folder, path)) {
        discard(item->thing);
        item->thing = NULL;
    }
    const tl_tiled_project *found = item->thing;
    tl_shelf_release(shelf, item);
    if (!found)
        return false;
    bool skipped = (options->tolerant && found->fault.status) ||
                   (options->skip_broken_project && found->broken);
    *project = found->path && !skipped ? found : NULL;
    return true;
}
