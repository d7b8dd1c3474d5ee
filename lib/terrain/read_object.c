/* Reading the objects of rules, as in @item "Coin" each value=5. */
#include "terrain/rules.h"

enum { MOST_PROPERTIES = 256 };

static void print_of(tl_label label, uint64_t print[4])
{
    tl_fingerprint((const uint8_t *)label.kind, strlen(label.kind), print);
    tl_fingerprint((const uint8_t *)label.name, strlen(label.name), print + 2);
}

bool tl_find_label(const tl_paint_rules *rules, tl_label label, uint32_t *index)
{
    uint64_t print[4];
    print_of(label, print);
    return tl_intern_find(&rules->label_prints, print, index);
}

/* The length of the first word. Quotes at its start, or after its =, may hold blanks. */
static size_t word_length(const char *text)
{
    const char *start = text + (strspn(text, "\"'") ? 0 : strcspn(text, "= \t"));
    start += *start == '=';
    const char *closing = strspn(start, "\"'") ? strchr(start + 1, *start) : NULL;
    start = closing ? closing : start;
    return (size_t)(start - text) + strcspn(start, " \t");
}

static char *next_word(char **text)
{
    char *word = *text;
    char *end = word + word_length(word);
    *text = end + strspn(end, " \t");
    *end = '\0';
    return word;
}

/* A name without quotes may have several words, and ends where the details begin. */
static char *cut_name(char **text)
{
    char *name = *text;
    char *end = name;
    if (strspn(name, "\"'"))
        return next_word(text);
    for (size_t length; (length = word_length(*text)); *text = end + strspn(end, " \t")) {
        if (memchr(*text, '=', length) || (length == 4 && tl_after(*text, "each")))
            break;
        end = *text + length;
    }
    if (end == name)
        return NULL;
    *end = '\0';
    return name;
}

static bool add_property(tl_context *ctx, tl_pool *pool, tl_place place, char *word,
                         tl_properties *properties)
{
    char *raw = strchr(word, '=');
    if (!raw || raw == word || !raw[1])
        return tl_fail(ctx, place,
                       "cannot read \"%s\" after the object; write each, or a property without "
                       "blanks as in value=5, and put + before anything else",
                       word);
    *raw++ = '\0';
    char *copy = tl_pool_copy(ctx, pool, raw);
    if (!copy)
        return false;
    const char *text = tl_ini_unquote(copy);
    if (text == copy && strspn(raw, "\"'"))
        return tl_fail(ctx, place, "cannot read the value %s; end it with its quote", raw);
    if (tl_property_find(*properties, word))
        return tl_fail(ctx, place, "the object has the property \"%s\" twice; keep one", word);
    if (properties->count == MOST_PROPERTIES)
        return tl_fail(ctx, place, "the object has more than the limit of %d properties; drop some",
                       MOST_PROPERTIES);
    const tl_property property = tl_typed_property(word, raw, text);
    return tl_join_properties(ctx, pool, properties, (tl_properties){&property, 1});
}

static bool read_details(tl_context *ctx, tl_paint_rules *rules, tl_place place, char *text,
                         uint32_t *index)
{
    uint64_t print[2];
    tl_object_details details = {0};
    tl_fingerprint((const uint8_t *)text, strlen(text), print);
    while (*text) {
        char *word = next_word(&text);
        if (tl_same_word(word, "each"))
            details.each = true;
        else if (!add_property(ctx, &rules->pool, place, word, &details.properties))
            return false;
    }
    return tl_intern_add(ctx, &rules->detail_prints, print, index) &&
           (*index < TL_ITEMS(rules->details, tl_object_details) ||
            tl_buffer_add(ctx, &rules->details, &details, sizeof details));
}

bool tl_read_rule_object(tl_context *ctx, tl_paint_rules *rules, tl_place place, char *text,
                         tl_object_list *list)
{
    size_t length = strlen(text);
    if (length && text[length - 1] == '%')
        return tl_fail(ctx, place,
                       "an object takes no share, since each patch makes one; drop it, or put a "
                       "name that ends in %% in quotes");
    tl_label label = {next_word(&text), ""};
    if (!*label.kind || strpbrk(label.kind, "\"'"))
        return tl_fail(ctx, place,
                       "an object needs a kind of one word; write @start, or @item \"Brass key\"");
    char *name = cut_name(&text);
    if (name && (label.name = tl_ini_unquote(name)) == name && strspn(name, "\"'"))
        return tl_fail(ctx, place,
                       "cannot read the name %s; end it with its quote, and put + before "
                       "anything else",
                       name);
    uint64_t print[4];
    uint32_t *index = &list->labels[list->count];
    print_of(label, print);
    return read_details(ctx, rules, place, text, &list->details[list->count++]) &&
           tl_intern_add(ctx, &rules->label_prints, print, index) &&
           (*index < TL_ITEMS(rules->labels, tl_label) ||
            tl_buffer_add(ctx, &rules->labels, &label, sizeof label));
}
