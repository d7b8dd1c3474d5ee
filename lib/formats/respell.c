/* Two prints of ours differ only where their maps do. So the difference between them says which
 * parts of a file must change, whatever habits its editor has; all other bytes stay. */
#include "formats/respell.h"

typedef struct {
    tl_context *ctx;
    tl_output *out;
    const char *first, *last; /* the bytes of the first model */
    bool crlf;
    char separator;       /* of numbers */
    tl_outline_span zero; /* how a table spells an empty cell; or absent */
} speller;

/* The parts of one span in each text. */
typedef struct {
    tl_outline_parts print, files[TL_MODEL_TEXTS], prints[TL_MODEL_TEXTS];
    tl_span_kind kind;
    size_t written;
    /* Only where the second model has other comments than the base. */
    bool commented;
    tl_outline_parts base;
    bool *placed; /* by the second's parts */
} level;

static const tl_outline_span no_span;

bool tl_has_crlf(tl_outline_span text)
{
    const char *end = memchr(text.value, '\n', (size_t)(text.end - text.value));
    return end && end > text.value && end[-1] == '\r';
}

void tl_put_lines(tl_output *out, const char *at, const char *end, bool crlf)
{
    for (const char *stop; (stop = memchr(at, '\n', (size_t)(end - at))); at = stop + 1) {
        tl_put(out, at, (size_t)(stop - at) - (stop > at && stop[-1] == '\r'));
        tl_puts(out, crlf ? "\r\n" : "\n");
    }
    tl_put(out, at, (size_t)(end - at));
}

/* The first model's own line ends stay, even if they are mixed. */
static void put(const speller *s, const char *at, const char *end)
{
    if ((uintptr_t)at >= (uintptr_t)s->first && (uintptr_t)end <= (uintptr_t)s->last)
        tl_put(s->out, at, (size_t)(end - at));
    else
        tl_put_lines(s->out, at, end, s->crlf);
}

static size_t count_numbers(tl_outline_span numbers, char separator)
{
    size_t count = 1;
    for (const char *at = numbers.value; at < numbers.end; at++)
        count += *at == separator;
    return numbers.kind == TL_SPAN_NUMBERS ? count : 0;
}

static bool is_zero(tl_outline_span number)
{
    return number.end - number.value == 1 && *number.value == '0';
}

/* Number by number, between the separators of a model that has as many. */
static void put_numbers(const speller *s, tl_outline_span print, const tl_model_text *models)
{
    const size_t count = count_numbers(print, ',');
    tl_model_text fitting[TL_MODEL_TEXTS];
    tl_model_text at[TL_MODEL_TEXTS] = {0};
    size_t fit = 0;
    for (unsigned i = 0; i < TL_MODEL_TEXTS; i++)
        if (count_numbers(models[i].print, ',') == count &&
            count_numbers(models[i].file, s->separator) >= count)
            fitting[fit++] = models[i];
    const tl_outline_span layout = fit ? fitting->file : print;
    const char *done = layout.value;
    for (tl_outline_span number = {0}; tl_next_number(print, ',', &number);) {
        tl_outline_span spelt = s->zero.value && is_zero(number) ? s->zero : number;
        for (size_t i = fit; i--;)
            if (tl_next_number(fitting[i].file, s->separator, &at[i].file) &&
                tl_next_number(fitting[i].print, ',', &at[i].print) &&
                tl_same_span(at[i].print, number))
                spelt = at[i].file;
        const tl_outline_span place = fit ? at->file : number;
        if (place.value < done || (fit && place.value == spelt.value))
            continue;
        if (!fit && s->separator != ',' && place.lead < place.value)
            tl_put(s->out, &s->separator, 1);
        else
            put(s, done, place.value);
        put(s, spelt.value, spelt.end);
        done = place.end;
    }
    put(s, done, layout.end);
}

static const tl_outline_span *span_at(const tl_outline_parts *parts, size_t index)
{
    return index < parts->keys.count ? &TL_ITEM(parts->spans, tl_outline_span, index) : &no_span;
}

/* Where `parts` has the one that is `index` in `from`; or SIZE_MAX. */
static size_t index_in(const tl_outline_parts *parts, const tl_outline_parts *from, size_t index)
{
    uint32_t found = 0;
    return parts->keys.count &&
                   tl_intern_find(&parts->keys, tl_intern_key(&from->keys, (uint32_t)index), &found)
               ? found
               : SIZE_MAX;
}

static void find_models(const level *l, const tl_outline_parts *from, size_t index,
                        tl_model_text *models)
{
    for (unsigned i = 0; i < TL_MODEL_TEXTS; i++)
        models[i] = (tl_model_text){*span_at(&l->files[i], index_in(&l->files[i], from, index)),
                                    *span_at(&l->prints[i], index_in(&l->prints[i], from, index))};
}

/* What comes before a part's value. The first part has no comma before it, and a part that is new
 * is laid out as its neighbours are. */
static void put_lead(const speller *s, level *l, tl_outline_span part, bool own)
{
    const tl_outline_span *first = span_at(l->files, 0);
    const tl_outline_span *second = span_at(l->files, 1);
    tl_outline_span like = !l->written++                     ? *first
                           : own && part.lead != first->lead ? part
                           : second->value                   ? *second
                                                             : *first;
    if (l->written > 1 && like.lead == first->lead && l->kind != TL_SPAN_TAG &&
        l->kind != TL_SPAN_BODY)
        tl_puts(s->out, l->kind < TL_SPAN_ELEMENT ? "," : s->crlf ? "\r\n" : "\n");
    put(s, like.lead, like.start);
    put(s, part.start, part.value);
}

static bool same_comments(tl_outline_span a, tl_outline_span b)
{
    for (tl_outline_span in_a = {0}, in_b = {0};;) {
        const bool more = tl_next_comment(a, &in_a);
        if (more != tl_next_comment(b, &in_b) || (more && !tl_same_span(in_a, in_b)))
            return false;
        if (!more)
            return true;
    }
}

static bool is_comment(tl_outline_span part)
{
    return part.end - part.value > 4 && !memcmp(part.value, "<!--", 4);
}

/* Writes those of the second model's parts from `first` to `end` that are comments of its own. */
static void put_new_comments(const speller *s, level *l, size_t first, size_t end)
{
    const tl_outline_parts *second = &l->files[1];
    for (size_t i = first; i < end; i++) {
        const tl_outline_span part = *span_at(second, i);
        if (l->placed[i] || !is_comment(part) || index_in(&l->base, second, i) != SIZE_MAX ||
            index_in(l->files, second, i) != SIZE_MAX)
            continue;
        l->placed[i] = true;
        put_lead(s, l, part, false);
        put(s, part.value, part.end);
    }
}

/* A new comment stays before the part that follows it. */
static void put_comments_before(const speller *s, level *l, const tl_outline_parts *from,
                                size_t index)
{
    const size_t end = l->commented ? index_in(&l->files[1], from, index) : SIZE_MAX;
    if (end == SIZE_MAX)
        return;
    size_t first = end;
    while (first && is_comment(*span_at(&l->files[1], first - 1)))
        first--;
    put_new_comments(s, l, first, end);
}

static bool put_value(const speller *s, tl_outline_span print, const tl_model_text *given,
                      const tl_outline_span *base);

static bool put_part(const speller *s, level *l, size_t index)
{
    const tl_outline_span print = *span_at(&l->print, index);
    tl_model_text models[TL_MODEL_TEXTS];
    find_models(l, &l->print, index, models);
    const bool own = models->file.value;
    if (!own && tl_same_span(models->print, print))
        return true; /* it goes without saying there */
    put_comments_before(s, l, &l->print, index);
    put_lead(s, l, own ? models->file : models[1].file.value ? models[1].file : print, own);
    return put_value(s, print, models,
                     l->commented ? span_at(&l->base, index_in(&l->base, &l->print, index)) : NULL);
}

/* Writes the parts from `index` on that the file does not have. */
static bool put_new_parts(const speller *s, level *l, size_t index)
{
    for (; index < l->print.keys.count && index_in(l->files, &l->print, index) == SIZE_MAX; index++)
        if (!put_part(s, l, index))
            return false;
    return true;
}

/* A part that we would not print, such as a comment or a usual value, stays. So does one that has
 * become usual, if the other model still states it. */
static void put_unprinted(const speller *s, level *l, size_t index)
{
    tl_model_text models[TL_MODEL_TEXTS];
    find_models(l, l->files, index, models);
    const tl_model_text *model = models + (models->print.value != NULL);
    const tl_outline_span base = *span_at(&l->base, index_in(&l->base, l->files, index));
    if (tl_same_span(base, models->file) && is_comment(base))
        model = &models[1];
    if (!model->file.value || model->print.value)
        return;
    put_comments_before(s, l, l->files, index);
    put_lead(s, l, models->file, true);
    put(s, model->file.value, model->file.end);
}

static bool is_reordered(const level *l)
{
    size_t least = 0;
    for (size_t i = 0; i < l->print.keys.count; i++) {
        size_t earlier = index_in(l->prints, &l->print, i);
        if (earlier < least)
            return true;
        least = earlier == SIZE_MAX ? least : earlier;
    }
    return false;
}

/* Parts keep the file's order, which need not be ours, unless the map's has changed. */
static bool put_parts(const speller *s, level *l, tl_outline_span file)
{
    const size_t count = l->files->keys.count;
    const bool reordered = is_reordered(l);
    size_t next = 0;
    put(s, file.value, span_at(l->files, 0)->lead);
    bool ok = put_new_parts(s, l, 0);
    for (size_t i = 0; ok && i < count; i++) {
        size_t index = index_in(&l->print, l->files, i);
        if (index == SIZE_MAX) {
            put_unprinted(s, l, i);
            continue;
        }
        while (reordered && index_in(l->files, &l->print, index = next++) == SIZE_MAX) {
        }
        ok = put_part(s, l, index) && put_new_parts(s, l, index + 1);
    }
    if (l->commented)
        put_new_comments(s, l, 0, l->files[1].keys.count);
    put(s, span_at(l->files, count - 1)->end, file.end);
    return ok;
}

static void level_free(level *l)
{
    tl_outline_parts_free(&l->print);
    tl_outline_parts_free(&l->base);
    free(l->placed);
    for (unsigned i = 0; i < TL_MODEL_TEXTS; i++) {
        tl_outline_parts_free(&l->files[i]);
        tl_outline_parts_free(&l->prints[i]);
    }
}

static bool split(tl_context *ctx, tl_outline_span print, const tl_model_text *models, level *l)
{
    bool ok = tl_split_span(ctx, print, &l->print);
    for (unsigned i = 0; ok && i < TL_MODEL_TEXTS; i++)
        if (models[i].file.kind == print.kind)
            ok = tl_split_span(ctx, models[i].file, &l->files[i]) &&
                 tl_split_span(ctx, models[i].print, &l->prints[i]);
    return ok;
}

/* `base` is NULL where no comments have changed. */
static bool put_value(const speller *s, tl_outline_span print, const tl_model_text *given,
                      const tl_outline_span *base)
{
    const tl_model_text swapped[TL_MODEL_TEXTS] = {given[1]};
    const tl_model_text *models = given->file.value ? given : swapped;
    const bool commented = base && (print.kind == TL_SPAN_ELEMENT || print.kind == TL_SPAN_BODY) &&
                           models[1].file.kind == print.kind &&
                           !same_comments(*base, models[1].file);
    const bool unchanged = models->file.value && tl_same_span(models->print, print);
    if (unchanged && !commented) {
        put(s, models->file.value, models->file.end);
        return true;
    }
    if (print.kind == TL_SPAN_NUMBERS) {
        put_numbers(s, print, models);
        return true;
    }
    TL_OWNED(level) l = {.kind = print.kind, .commented = commented};
    if (!split(s->ctx, print, models, &l))
        return false;
    if (commented && !(tl_split_span(s->ctx, *base, &l.base) &&
                       (l.placed = tl_alloc(s->ctx, l.files[1].keys.count + 1, sizeof(bool)))))
        return false;
    /* A tag without attributes is still the tag; any other span without parts is written whole. */
    if (l.files->keys.count && (l.print.keys.count || print.kind == TL_SPAN_TAG || unchanged))
        return put_parts(s, &l, models->file);
    if (models[1].file.value)
        return put_value(s, print, (tl_model_text[TL_MODEL_TEXTS]){models[1]}, NULL);
    put(s, print.value, print.end);
    return true;
}

/* Learns a table's separator, and what stands for our 0: that may be -1, or nothing. */
static bool learn_table(speller *s, const tl_model_text *models)
{
    TL_OWNED(level) l = {0};
    if (!split(s->ctx, (tl_outline_span){.kind = TL_SPAN_TABLE}, models, &l))
        return false;
    for (const char *separator = "\t,;"; *separator; separator++)
        if (memchr(s->first, *separator, (size_t)(s->last - s->first)))
            s->separator = *separator;
    for (unsigned i = 0; i < TL_MODEL_TEXTS; i++) {
        for (size_t y = 0; !s->zero.value && y < l.prints[i].keys.count; y++) {
            const tl_outline_span row =
                *span_at(&l.files[i], index_in(&l.files[i], &l.prints[i], y));
            tl_model_text at = {0};
            while (!s->zero.value && row.value && tl_next_number(row, s->separator, &at.file) &&
                   tl_next_number(*span_at(&l.prints[i], y), ',', &at.print))
                s->zero = is_zero(at.print) ? at.file : no_span;
        }
    }
    return true;
}

bool tl_respell(tl_context *ctx, tl_outline_span print, const tl_model_text models[TL_MODEL_TEXTS],
                tl_outline_span base, tl_output *out)
{
    speller s = {ctx, out, models->file.value, models->file.end, tl_has_crlf(models->file), ','};
    return (print.kind != TL_SPAN_TABLE || learn_table(&s, models)) &&
           put_value(&s, print, models, &base);
}
