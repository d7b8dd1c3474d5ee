/* Maps of a world that lie on each other. viewer.data.js has the same rule for the page. */
#pragma once
#include "scene/scene.h"

/* Sets each part's `shared`. */
void tl_find_overlaps(tl_scene *scene);

/* True if the map hides what is under it even where its cells are empty. */
bool tl_has_backdrop(const tl_scene_part *part);

/* For each cell of a run, the part that the picture shows at its middle: the highest that has a
 * backdrop or a tile there. If none has, it is the run's own. */
void tl_find_shown_parts(const tl_scene *scene, const tl_scene_part *part, tl_cell_run run,
                         const tl_scene_part **shown);
