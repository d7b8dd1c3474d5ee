/* The parcels of the zoomable page. viewer.data.js reads them. */
#pragma once
#include "base/packed_text.h"
#include "map/values.h"
#include "scene/bands.h"
#include <tileloom/page.h>

/* Writes named parcels into the page, one after the other, each packed. */
typedef struct {
    tl_context *ctx;
    tl_output *out;
    tl_packed_text packed;
    tl_buffer waiting;
    bool failed; /* for lack of memory; tl_parcel_end tells */
} tl_parcel_writer;

/* parcels.c */
void tl_parcel_begin(tl_parcel_writer *w, const char *name);
void tl_parcel_bytes(tl_parcel_writer *w, const void *bytes, size_t size);
/* Seven bits to a byte from the lowest up, with the eighth set if more follow. */
void tl_parcel_numbers(tl_parcel_writer *w, const uint32_t *numbers, size_t count);
bool tl_parcel_end(tl_parcel_writer *w);
/* A whole parcel, from a memory output. */
bool tl_parcel_from(tl_parcel_writer *w, const char *name, tl_output *memory);

/* Each run as twice its number, or as one more than that and its length. */
bool tl_parcel_grid(tl_parcel_writer *w, const tl_banded_grid *grid);

/* drawing.c: the parcels "blocks", "pixels", "looks" and "notes". */
bool tl_page_drawing(tl_parcel_writer *w, const tl_scene *scene);

/* cells.c: the parcels "cells" and "tints". */
bool tl_page_cells(tl_parcel_writer *w, const tl_scene *scene);

/* A map or a world, as the page shows it. */
typedef struct {
    const tl_map *map;
    tl_scene scene;
    int32_t anchor_x, anchor_y; /* the cell that lies on the other side's */
} tl_page_scene;

/* The addresses, from a page of several, of their list and of the next; or NULL. */
typedef struct {
    const char *list, *next;
} tl_page_links;

/* page.c: tl_render_comparison_page with links. Without a `before`, `after` is shown alone. */
bool tl_page_write_linked(tl_context *ctx, const tl_page_comparison *comparison,
                          const tl_render_options *options, tl_page_links links, tl_output *out);

/* facts.c: JSON objects. The first is about one side, and the second about the page's start. */
bool tl_page_facts(tl_context *ctx, const tl_page_scene *side, tl_json_out *list);
void tl_page_start(const tl_page_scene *side, const tl_render_options *options, tl_json_out *in);

/* lists.c: JSON lists, of the findings in the report at `path`, and of changes. */
bool tl_page_findings(tl_context *ctx, const tl_page_scene *side, const char *path,
                      tl_json_out *in);
void tl_page_changes(const tl_page_comparison *comparison, tl_json_out *in);
