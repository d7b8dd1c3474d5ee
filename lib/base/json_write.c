/* Commas, brackets and line ends for JSON. */
#include "base/json_write.h"

static void new_line(tl_output *out, unsigned indent)
{
    static const char start[] = "\n                ";
    tl_put(out, start, TL_MIN(1 + indent, sizeof start - 1));
}

tl_output *tl_json_member(tl_json_out *in, const char *key)
{
    if (in->filled)
        tl_put(in->out, ", ", in->layout == TL_IN_LINE ? 2 : 1);
    if (in->layout == TL_ON_LINES)
        new_line(in->out, in->indent);
    if (key) {
        tl_put_quoted(in->out, key);
        tl_put(in->out, ": ", in->layout == TL_TIGHT ? 1 : 2);
    }
    in->filled = true;
    return in->out;
}

tl_json_out tl_json_open(tl_json_out *in, const char *key, tl_json_layout layout,
                         const char brackets[2])
{
    tl_put(tl_json_member(in, key), brackets, 1);
    return (tl_json_out){in->out, in->layout == TL_TIGHT ? TL_TIGHT : layout,
                         in->indent + (layout == TL_ON_LINES ? 2 : 0), brackets[1]};
}

tl_json_out tl_json_open_file(tl_output *out, tl_json_layout layout)
{
    tl_json_out root = tl_json_open_object(&(tl_json_out){out}, NULL, layout);
    root.ends_file = true;
    return root;
}

void tl_json_close(const tl_json_out *open)
{
    if (open->layout == TL_ON_LINES && open->filled)
        new_line(open->out, open->indent - 2);
    tl_put(open->out, (char[]){open->closer, '\n'}, 1U + open->ends_file);
}

void tl_json_put_text(tl_json_out *in, const char *key, const char *text)
{
    tl_put_quoted(tl_json_member(in, key), text ? text : "");
}

void tl_json_put_int(tl_json_out *in, const char *key, int64_t number)
{
    char digits[12];
    tl_output *out = tl_json_member(in, key);
    if (number == (uint32_t)number)
        tl_put(out, digits, (size_t)(tl_format_index(digits, (uint32_t)number) - digits));
    else
        tl_printf(out, "%lld", (long long)number);
}

void tl_json_put_flag(tl_json_out *in, const char *key, bool flag)
{
    tl_puts(tl_json_member(in, key), flag ? "true" : "false");
}

void tl_json_put_ints(tl_json_out *in, const char *key, const int64_t *numbers, size_t count)
{
    TL_JSON_LIST(list, in, key, TL_IN_LINE);
    while (count--)
        tl_json_put_int(&list, NULL, *numbers++);
}

void tl_json_put_named(tl_json_out *in, const tl_json_named *members)
{
    for (; members->key; members++)
        if (members->text)
            tl_json_put_text(in, members->key, members->text);
        else
            tl_json_put_int(in, members->key, members->number);
}

void tl_json_put_indices(tl_json_out *list, const uint32_t *indices, size_t count)
{
    if (count)
        tl_put_indices(tl_json_member(list, NULL), indices, count);
}
