/* A tl_font from FreeType. */
#include "base/input.h"
#include <ft2build.h>
#include <tileloom/font.h>
#include FT_FREETYPE_H

typedef struct {
    tl_font font;
    FT_Library library;
    tl_input file;
    FT_Face chosen; /* the user's font, from `file`; or NULL */
    tl_font_list *system;
    size_t system_count;
    FT_Face fallbacks[TL_MOST_FONTS];
    uint8_t *coverage;
} lettering;

/* The user's font is read here, since FreeType cannot open every path that the system has. */
static bool open_chosen(tl_context *ctx, lettering *self, const char *path)
{
    if (!tl_is_file(path))
        return tl_fail_as(ctx, TL_CANNOT_OPEN, tl_in(path),
                          "cannot open this font; check the path");
    return tl_input_open(ctx, path, &self->file) &&
           ((!FT_New_Memory_Face(self->library, self->file.bytes, (FT_Long)self->file.size, 0,
                                 &self->chosen) &&
             !FT_Set_Pixel_Sizes(self->chosen, 0, self->font.size)) ||
            tl_fail(ctx, tl_in(path),
                    "this is not a font that has the size %u; give a TrueType or OpenType file",
                    self->font.size));
}

/* NULL for an installed font that is of no use. */
static FT_Face fallback(lettering *self, size_t rank, tl_font_file file)
{
    FT_Face *face = &self->fallbacks[rank];
    if (!*face && !FT_New_Face(self->library, file.path, file.index, face) &&
        FT_Set_Pixel_Sizes(*face, 0, self->font.size)) {
        FT_Done_Face(*face);
        *face = NULL;
    }
    return *face;
}

/* The best font that has the character, or else the best one's sign for a missing character. */
static bool system_face(tl_context *ctx, lettering *self, uint32_t character, FT_Face *face)
{
    if (!self->system && !(self->system = tl_sys_list_fonts(&self->system_count)))
        return tl_no_memory(ctx);
    for (size_t rank = 0; rank < self->system_count; rank++) {
        const tl_font_file file = tl_sys_font(self->system, rank, character);
        *face = file.may_have ? fallback(self, rank, file) : NULL;
        if (*face && FT_IS_SCALABLE(*face) && FT_Get_Char_Index(*face, character))
            return true;
    }
    *face = self->system_count ? fallback(self, 0, tl_sys_font(self->system, 0, character)) : NULL;
    return *face ||
           tl_bad_call(ctx, "no font is installed for the labels; install one, or give one with "
                            "tl_render_options.font");
}

static bool draw_glyph(tl_context *ctx, tl_font *font, uint32_t character, tl_glyph *glyph)
{
    lettering *self = (lettering *)font;
    FT_Face face = self->chosen;
    if (!face && !system_face(ctx, self, character, &face))
        return false;
    /* Hinting differs between builds of FreeType, and the same font must give the same pixels. */
    if (FT_Load_Char(face, character, FT_LOAD_RENDER | FT_LOAD_NO_HINTING | FT_LOAD_NO_BITMAP))
        return tl_fail(ctx, tl_in(NULL),
                       "the font cannot draw U+%04X; give another with tl_render_options.font",
                       character);
    const FT_Bitmap *bitmap = &face->glyph->bitmap;
    free(self->coverage);
    if (!(self->coverage = tl_alloc(ctx, bitmap->rows, bitmap->width)))
        return false;
    for (size_t y = 0; y < bitmap->rows; y++) {
        const uint8_t *row = bitmap->buffer + (ptrdiff_t)y * bitmap->pitch;
        for (size_t x = 0; x < bitmap->width; x++)
            self->coverage[y * bitmap->width + x] = bitmap->pixel_mode != FT_PIXEL_MODE_MONO
                                                        ? row[x]
                                                        : (row[x / 8] & 0x80 >> x % 8 ? 255 : 0);
    }
    *glyph = (tl_glyph){bitmap->width,
                        bitmap->rows,
                        face->glyph->bitmap_left,
                        face->glyph->bitmap_top,
                        (int32_t)(face->glyph->advance.x + 32) / 64,
                        self->coverage};
    return true;
}

tl_font *tl_font_open(tl_context *ctx, const char *path, uint32_t size)
{
    lettering *self = tl_alloc(ctx, 1, sizeof *self);
    if (!self)
        return NULL;
    self->font = (tl_font){size, draw_glyph};
    if ((!FT_Init_FreeType(&self->library) || tl_no_memory(ctx)) &&
        (!path || open_chosen(ctx, self, path)))
        return &self->font;
    tl_font_close(&self->font);
    return NULL;
}

void tl_font_close(tl_font *font)
{
    lettering *self = (lettering *)font;
    if (!self)
        return;
    if (self->library)
        FT_Done_FreeType(self->library);
    tl_sys_free_fonts(self->system);
    tl_input_free(&self->file);
    free(self->coverage);
    free(self);
}
