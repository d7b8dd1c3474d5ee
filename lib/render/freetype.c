/* A tl_font from FreeType and fontconfig. */
#include "base/base.h"
#include <fontconfig/fontconfig.h>
#include <ft2build.h>
#include <tileloom/font.h>
#include FT_FREETYPE_H

enum { MOST_FALLBACKS = 256 };

typedef struct {
    tl_font font;
    FT_Library library;
    FT_Face chosen; /* the user's font, or NULL */
    FcConfig *config;
    FcFontSet *system; /* best first */
    FT_Face fallbacks[MOST_FALLBACKS];
    uint8_t *coverage;
} lettering;

static bool open_face(tl_context *ctx, lettering *self, const char *path, int index, FT_Face *face)
{
    if (!self->library && FT_Init_FreeType(&self->library))
        return tl_no_memory(ctx);
    FT_Error error = FT_New_Face(self->library, path, index, face);
    if (!error)
        error = FT_Set_Pixel_Sizes(*face, 0, self->font.size);
    if (error == FT_Err_Cannot_Open_Resource)
        return tl_fail_as(ctx, TL_CANNOT_OPEN, tl_in(path),
                          "cannot open this font; check the path");
    return !error || tl_fail(ctx, tl_in(path),
                             "this is not a font that has the size %u; give a TrueType or "
                             "OpenType file",
                             self->font.size);
}

static bool list_system_fonts(tl_context *ctx, lettering *self)
{
    FcResult result;
    self->config = FcInitLoadConfigAndFonts();
    FcPattern *pattern = FcNameParse((const FcChar8 *)"sans-serif:bold:scalable=true:color=false");
    if (self->config && pattern && FcConfigSubstitute(self->config, pattern, FcMatchPattern)) {
        FcDefaultSubstitute(pattern);
        self->system = FcFontSort(self->config, pattern, FcTrue, NULL, &result);
    }
    if (pattern)
        FcPatternDestroy(pattern);
    return (self->system && self->system->nfont > 0) ||
           tl_bad_call(ctx, "no font is installed for the labels; install one, or give one with "
                            "tl_render_options.font");
}

/* The best font that has the character, or else the best one's sign for a missing character. */
static bool system_face(tl_context *ctx, lettering *self, uint32_t character, FT_Face *face)
{
    if (!self->system && !list_system_fonts(ctx, self))
        return false;
    int best = 0;
    for (int i = TL_MIN(self->system->nfont, MOST_FALLBACKS); i--;) {
        FcCharSet *characters = NULL;
        FcBool outline = FcFalse;
        FcPatternGetBool(self->system->fonts[i], FC_OUTLINE, 0, &outline);
        FcPatternGetCharSet(self->system->fonts[i], FC_CHARSET, 0, &characters);
        if (outline && characters && FcCharSetHasChar(characters, character))
            best = i;
    }
    FcChar8 *path = (FcChar8 *)"";
    int index = 0;
    FcPatternGetString(self->system->fonts[best], FC_FILE, 0, &path);
    FcPatternGetInteger(self->system->fonts[best], FC_INDEX, 0, &index);
    if (!self->fallbacks[best] &&
        !open_face(ctx, self, (const char *)path, index, &self->fallbacks[best]))
        return false;
    *face = self->fallbacks[best];
    return true;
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
    if (!path || (open_face(ctx, self, path, 0, &self->chosen) && tl_depend(ctx, path)))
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
    if (self->system)
        FcFontSetDestroy(self->system);
    if (self->config)
        FcConfigDestroy(self->config);
    free(self->coverage);
    free(self);
}
