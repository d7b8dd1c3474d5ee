/* Values in Godot's syntax, each with its own type. */
#include "base/escape.h"
#include "godot/scene.h"
#include <math.h>

static void put_numbers(tl_output *out, const char *type, const double *numbers, size_t count)
{
    tl_printf(out, "%s(", type);
    for (size_t i = 0; i < count; i++) {
        tl_puts(out, i ? ", " : "");
        tl_put_number(out, isfinite(numbers[i]) ? numbers[i] : 0);
    }
    tl_puts(out, ")");
}

void tl_godot_put_numbers(tl_output *out, const char *key, const char *type, const double *numbers,
                          size_t count)
{
    tl_printf(out, "%s = ", key);
    put_numbers(out, type, numbers, count);
    tl_puts(out, "\n");
}

static void put_color(tl_output *out, tl_color c, double opacity)
{
    double alpha = c.a / 255.0 * fmin(fmax(opacity, 0), 1);
    put_numbers(out, "Color", (double[]){c.r / 255.0, c.g / 255.0, c.b / 255.0, alpha}, 4);
}

void tl_godot_put_color(tl_output *out, const char *key, tl_color color, double opacity)
{
    tl_printf(out, "%s = ", key);
    put_color(out, color, opacity);
    tl_puts(out, "\n");
}

void tl_godot_put_text(tl_output *out, const char *key, const char *text)
{
    tl_printf(out, "%s = ", key);
    tl_put_quoted(out, text);
    tl_puts(out, "\n");
}

/* Editors write the alpha first, and nothing for a colour that is not set. */
static bool read_color(const tl_property *value, tl_color *c)
{
    *c = (tl_color){0};
    if (!tl_has_type(value, "color") || (*value->text && !tl_color_parse(value->text, c)))
        return false;
    if (strlen(value->text + (*value->text == '#')) == 8)
        *c = (tl_color){c->g, c->b, c->a, c->r};
    return true;
}

tl_godot_type tl_godot_type_of(const tl_property *value)
{
    tl_color color;
    if (value->type == TL_NUMBER)
        return tl_is_whole(value->number) && !tl_has_type(value, "float") ? TL_GODOT_INT
                                                                          : TL_GODOT_FLOAT;
    if (value->type == TL_TEXT)
        return read_color(value, &color) ? TL_GODOT_COLOR : TL_GODOT_STRING;
    return value->type == TL_BOOLEAN ? TL_GODOT_BOOL : TL_GODOT_ANY;
}

static bool put_value(const tl_godot_scene *g, const tl_property *value);

static bool put_members(const tl_godot_scene *g, const tl_property *value)
{
    const bool named = value->type == TL_RECORD;
    const tl_property *x = tl_property_find(tl_members(value), "cx");
    const tl_property *y = tl_property_find(tl_members(value), "cy");
    if (tl_has_type(value, "Point") && x && y) {
        put_numbers(g->out, "Vector2i", (double[]){x->number, y->number}, 2);
        return true;
    }
    tl_puts(g->out, named ? "{" : "[");
    for (size_t i = 0; i < value->member_count; i++) {
        tl_puts(g->out, i ? ", " : "");
        if (named) {
            tl_put_quoted(g->out, value->members[i].name);
            tl_puts(g->out, ": ");
        }
        if (!put_value(g, &value->members[i]))
            return false;
    }
    tl_puts(g->out, named ? "}" : "]");
    return true;
}

static bool put_value(const tl_godot_scene *g, const tl_property *value)
{
    tl_color color;
    if (value->type == TL_RECORD || value->type == TL_LIST)
        return put_members(g, value);
    if (tl_property_is_path(value)) {
        const char *path = tl_godot_path(g, value->text);
        if (path)
            tl_put_quoted(g->out, path);
        return path != NULL;
    }
    if (value->type == TL_TEXT && read_color(value, &color))
        put_color(g->out, color, 1);
    else
        tl_put_json_value(g->out, value);
    if (tl_godot_type_of(value) == TL_GODOT_FLOAT && tl_is_whole(value->number))
        tl_puts(g->out, ".0");
    return true;
}

bool tl_godot_put_value(const tl_godot_scene *g, const tl_property *value)
{
    const bool ok = put_value(g, value);
    tl_puts(g->out, "\n");
    return ok;
}

bool tl_godot_put_properties(const tl_godot_scene *g, tl_properties properties)
{
    const tl_property all = tl_record_value(properties);
    if (properties.count == (tl_property_find(properties, TL_MARK) != NULL))
        return true;
    tl_puts(g->out, "metadata/properties = ");
    return tl_godot_put_value(g, &all);
}
