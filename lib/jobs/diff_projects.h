/* What two LDtk projects that are compared hold beside their levels. */
#pragma once
#include "formats/format.h"

/* For two LDtk projects whose levels are equal: makes what else differs in their files the extras
 * of their first levels. */
bool tl_add_project_values(tl_context *ctx, const char *const paths[2], tl_map *const projects[2]);
