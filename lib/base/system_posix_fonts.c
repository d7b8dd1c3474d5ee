/* The installed fonts, from fontconfig. It is in libtileloom-font, so that no more depends on that.
 */
#include <fontconfig/fontconfig.h>
#include <internal/system.h>
#include <stdlib.h>

struct tl_font_list {
    FcConfig *config;
    FcFontSet *set;
};

tl_font_list *tl_sys_list_fonts(size_t *count)
{
    tl_font_list *list = calloc(1, sizeof *list);
    if (!list)
        return NULL;
    FcResult result;
    list->config = FcInitLoadConfigAndFonts();
    FcPattern *pattern = FcNameParse((const FcChar8 *)"sans-serif:bold:scalable=true:color=false");
    if (list->config && pattern && FcConfigSubstitute(list->config, pattern, FcMatchPattern)) {
        FcDefaultSubstitute(pattern);
        list->set = FcFontSort(list->config, pattern, FcTrue, NULL, &result);
    }
    if (pattern)
        FcPatternDestroy(pattern);
    const size_t found = list->set ? (size_t)list->set->nfont : 0;
    *count = found < TL_MOST_FONTS ? found : TL_MOST_FONTS;
    return list;
}

tl_font_file tl_sys_font(const tl_font_list *list, size_t rank, uint32_t character)
{
    FcPattern *font = list->set->fonts[rank];
    FcChar8 *path = (FcChar8 *)"";
    int index = 0;
    FcCharSet *characters = NULL;
    FcBool outline = FcFalse;
    FcPatternGetString(font, FC_FILE, 0, &path);
    FcPatternGetInteger(font, FC_INDEX, 0, &index);
    FcPatternGetBool(font, FC_OUTLINE, 0, &outline);
    FcPatternGetCharSet(font, FC_CHARSET, 0, &characters);
    return (tl_font_file){(const char *)path, index,
                          outline && characters && FcCharSetHasChar(characters, character)};
}

void tl_sys_free_fonts(tl_font_list *list)
{
    if (list && list->set)
        FcFontSetDestroy(list->set);
    if (list && list->config)
        FcConfigDestroy(list->config);
    free(list);
}
