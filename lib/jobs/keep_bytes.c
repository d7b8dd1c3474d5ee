/* A merged map is printed, respelt after the files of both sides, and read back as a proof. */
#include "jobs/keep_bytes.h"
#include "base/parallel.h"
#include "formats/respell.h"

typedef struct {
    const tl_map *map; /* or NULL */
    const char *name;
    tl_pool pool;
    const char *text; /* NULL if it cannot be printed */
    size_t size;
} print;

enum { MERGED = TL_MODEL_TEXTS, READ_BACK, PRINTS };

typedef struct {
    tl_write_options options;
    print prints[PRINTS]; /* first those of the models */
} printer;

static void printer_free(printer *p)
{
    for (unsigned i = 0; i < PRINTS; i++)
        tl_pool_free(&p->prints[i].pool);
}

/* After a step that only serves the spelling, and whose failure leaves the merge as good. */
static bool go_on_without(tl_context *ctx)
{
    if (ctx->error.status == TL_NO_MEMORY || ctx->error.status == TL_INTERRUPTED)
        return false;
    ctx->error.status = TL_OK;
    return true;
}

static bool print_map(tl_context *ctx, void *user, TL_UNUSED unsigned worker, size_t index)
{
    printer *p = user;
    print *own = &p->prints[index];
    tl_output *out = own->map ? tl_output_memory(ctx) : NULL;
    if (!out)
        return !own->map;
    tl_output_stand_for(out, own->name);
    if (!tl_map_write(ctx, own->map, &p->options, out)) {
        tl_output_close(out, false);
        return index != MERGED && go_on_without(ctx);
    }
    (void)tl_output_bytes(out, &own->size);
    return (own->text = tl_output_text(out, &own->pool)) != NULL;
}

static tl_outline_span span_of(const printer *p, const void *text, size_t size)
{
    return text ? tl_whole_span(p->options.format, text, size) : (tl_outline_span){0};
}

static bool has_bytes(const tl_input *input, const void *bytes, size_t size)
{
    return bytes && size && input->size == size && !memcmp(input->bytes, bytes, size);
}

static bool has_crlf(const tl_input *input)
{
    return input->size && tl_has_crlf(tl_whole_span("text", (char *)input->bytes, input->size));
}

static bool is_old(const char *format, const tl_merged_file *file)
{
    return !strcmp(format, "tmj") && tl_is_old_tiled_json(&file->input);
}

/* Ours gives the layout, unless theirs alone has changed that. Theirs is of no use in another
 * format. */
static void choose_models(const char *format, const tl_merged_file *files,
                          const tl_merged_file **models)
{
    const tl_merged_file *ours = &files[TL_OURS];
    const tl_merged_file *theirs = &files[TL_THEIRS];
    const tl_input *base = &files[TL_BASE].input;
    bool json = !strcmp(format, "json") || !strcmp(format, "tmj");
    if (json ? strcmp(tl_json_dialect(&theirs->input), format) != 0
             : strcmp(tl_path_extension(ours->name), tl_path_extension(theirs->name)) != 0)
        return;
    if (is_old(format, ours) != is_old(format, theirs)) { /* only the newer holds all of both */
        models[0] = is_old(format, ours) ? theirs : ours;
        return;
    }
    bool swap = has_bytes(base, ours->input.bytes, ours->input.size) ||
                (base->size && has_crlf(base) == has_crlf(&ours->input) &&
                 has_crlf(base) != has_crlf(&theirs->input));
    models[0] = swap ? theirs : ours;
    models[1] = swap ? ours : theirs;
}

/* Writes the text to `out` if it reads back as the merged map, and says whether it did. */
static bool put_if_right(tl_context *ctx, printer *p, tl_output *text,
                         const tl_read_options *reading, tl_output *out, bool *right)
{
    const print *merged = &p->prints[MERGED];
    print *back = &p->prints[READ_BACK];
    tl_read_options options = *reading;
    options.format = p->options.format;
    size_t size = 0;
    const uint8_t *bytes = tl_output_bytes(text, &size);
    if (!bytes)
        return tl_no_memory(ctx);
    tl_map *map = tl_map_parse(ctx, merged->name, bytes, size, &options);
    *back = (print){map, merged->name};
    bool ok = map ? print_map(ctx, p, 0, READ_BACK) : go_on_without(ctx);
    tl_map_free(map);
    *right = back->text && back->size == merged->size && !strcmp(back->text, merged->text);
    if (*right)
        tl_put(out, bytes, size);
    return ok;
}

static uint64_t hash_comment(tl_outline_span comment)
{
    uint64_t hash = 0;
    for (const char *at = comment.value; at < comment.end; at++)
        hash = *at == '\r' ? hash : tl_hash_on(at, 1, hash);
    return hash;
}

/* A new comment has no place in what the other side has removed, or among a layer's cells. */
static bool warn_of_lost_comments(tl_context *ctx, const tl_merged_file *files,
                                  tl_outline_span written, const char *name)
{
    TL_OWNED(tl_intern) known = {.key_size = sizeof(uint64_t)};
    for (unsigned i = 0; i <= TL_MOST_SIDES; i++) {
        const tl_input *input = i ? &files[i - 1].input : NULL;
        const tl_outline_span text = !input ? written
                                     : input->size
                                         ? tl_whole_span("tmx", (char *)input->bytes, input->size)
                                         : (tl_outline_span){0};
        for (tl_outline_span comment = {0}; tl_next_comment(text, &comment);) {
            const uint32_t count = known.count;
            uint32_t number = 0;
            if (!tl_intern_add(ctx, &known, &(uint64_t){hash_comment(comment)}, &number))
                return false;
            if (number == count && i > TL_OURS)
                tl_warn(ctx, tl_in(name),
                        "the comment %.*s has no place in the result; add it again if it is needed",
                        (int)TL_MIN(comment.end - comment.value, 80), comment.value);
        }
    }
    return true;
}

static bool put_respelt(tl_context *ctx, printer *p, const tl_merged_file *const *files,
                        const tl_merged_file *versions, const tl_read_options *reading,
                        tl_output *out, bool *done)
{
    tl_model_text models[TL_MODEL_TEXTS] = {0};
    const tl_input *first = &files[0]->input;
    bool as_we_print = true;
    for (unsigned i = 0; i < TL_MODEL_TEXTS && files[i] && p->prints[i].text; i++) {
        const print *own = &p->prints[i];
        models[i] = (tl_model_text){span_of(p, files[i]->input.bytes, files[i]->input.size),
                                    span_of(p, own->text, own->size)};
        as_we_print &= has_bytes(&files[i]->input, own->text, own->size);
    }
    if (as_we_print)
        return true;
    tl_output *text = tl_output_memory(ctx);
    if (!text)
        return false;
    const tl_outline_span whole = models->file;
    const print *merged = &p->prints[MERGED];
    tl_put(text, whole.lead, (size_t)(whole.value - whole.lead));
    const tl_input *base = &versions[TL_BASE].input;
    bool ok = tl_respell(ctx, span_of(p, merged->text, merged->size), models,
                         span_of(p, base->bytes, base->size), text);
    tl_put(text, whole.end, (size_t)(whole.lead + first->size - whole.end));
    ok = ok && put_if_right(ctx, p, text, reading, out, done);
    if (ok && !strcmp(p->options.format, "tmx")) {
        size_t size = 0;
        const uint8_t *bytes = *done ? tl_output_bytes(text, &size) : NULL;
        ok = warn_of_lost_comments(ctx, versions, span_of(p, bytes, size), merged->name);
    }
    return tl_output_close(text, ok);
}

bool tl_write_keeping_bytes(tl_context *ctx, const tl_map *merged, const char *format,
                            const tl_merged_file files[TL_MOST_SIDES],
                            const tl_read_options *reading, tl_output *out)
{
    const tl_merged_file *models[TL_MODEL_TEXTS] = {&files[TL_OURS]};
    choose_models(format, files, models);
    const bool crlf = has_crlf(&models[0]->input);
    TL_OWNED(printer) p = {{format, .old_json = is_old(format, models[0])}};
    for (unsigned i = 0; i < TL_MODEL_TEXTS && models[i]; i++)
        p.prints[i] = (print){models[i]->map, models[i]->name};
    print *result = &p.prints[MERGED];
    *result = (print){merged, tl_output_path(out)};
    tl_tasks tasks = {MERGED + 1, tl_worker_count(ctx, MERGED + 1), &p, print_map};
    bool done = false;
    if (!tl_run_tasks(ctx, &tasks) || !put_respelt(ctx, &p, models, files, reading, out, &done))
        return false;
    if (!done)
        tl_put_lines(out, result->text, result->text + result->size, crlf);
    return true;
}

bool tl_map_rewrite(tl_context *ctx, const tl_map *map, const tl_write_options *options,
                    const char *path, const tl_read_options *reading, tl_output *out)
{
    static const char *const respelt[] = {"tmx", "tmj", "json", "csv", NULL};
    if (!options->format || tl_find_word(options->format, respelt) < 0 || options->tileset ||
        options->layer || options->encoding || options->lossy || options->flatten ||
        options->embed_tilesets || options->edit_file)
        return tl_map_write(ctx, map, options, out);
    tl_merged_file file = {path};
    if (tl_input_open(ctx, path, &file.input))
        file.map = tl_map_parse(ctx, path, file.input.bytes, file.input.size, reading);
    bool ok =
        file.map && tl_write_keeping_bytes(ctx, map, options->format,
                                           (tl_merged_file[]){file, file, file}, reading, out);
    tl_map_free(file.map);
    tl_input_free(&file.input);
    return ok;
}
