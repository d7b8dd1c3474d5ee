/* Telling what the files that are compared or merged hold. */
#pragma once
#include "formats/format.h"

/* By the extension of its name. */
static inline bool tl_is_painting(const char *name)
{
    static const char *const extensions[] = {".png", ".jpg", ".jpeg", ".ase", ".aseprite", NULL};
    return tl_find_word(tl_path_extension(name), extensions) >= 0;
}
