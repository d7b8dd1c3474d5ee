/* The picture of sheets with their coordinates and blocks. It has letters of its own, so that it is
 * the same everywhere and needs no font. */
#include "image/pixels.h"
#include "project/blocks.h"
#include <stdio.h>

enum { LETTER_WIDTH = 6, LETTER_HEIGHT = 8 };
enum {
    WANTED_TILE_SIDE = 48,
    WANTED_MOST_SIDE = 4096,
    BORDER = 56,
    TITLE = 28,
    FRAME = 3,
    DOT = 6
};

static const tl_color paper = {32, 34, 40, 255};
static const tl_color ink = {228, 230, 235, 255};

/* Lower case only; each letter is 8 rows of 5 bits, from the lowest. */
static void put_text(const tl_canvas *canvas, int64_t x, int64_t y, int64_t size, tl_color color,
                     const char *text)
{
    static const char letters[] = "0123456789abcdefghijklmnopqrstuvwxyz@,.-_ ?";
    static const uint64_t shapes[] = {
        0x03A33AE62E, 0x03884210C4, 0x07C226422E, 0x03E107420F, 0x02108FA529, 0x03A3083C3F,
        0x03A317842E, 0x010844221F, 0x03A317462E, 0x03A10F462E, 0x07A3E83800, 0x03E318BC21,
        0x078210F800, 0x07A318FA10, 0x0783F8B800, 0x0084213C5C, 0x7C3D18F800, 0x046318BC21,
        0x0388421804, 0x3A10843008, 0x045272A421, 0x0608421086, 0x056B5ABC00, 0x046318BC00,
        0x03A318B800, 0x085F18BC00, 0x843D18F800, 0x004211F400, 0x03E0E0F800, 0x0704213C42,
        0x07A318C400, 0x0114A8C400, 0x02AB5AC400, 0x0454454400, 0x7C3D18C400, 0x07C4447C00,
        0x0783DAF62E, 0x1118000000, 0x018C000000, 0x0000070000, 0xF800000000, 0x0000000000,
        0x010042222E};
    for (; *text; text++, x += LETTER_WIDTH * size) {
        const char *letter = strchr(letters, *text >= 'A' && *text <= 'Z' ? *text + 32 : *text);
        uint64_t shape = shapes[letter ? (size_t)(letter - letters) : TL_COUNT(shapes) - 1];
        for (int64_t bit = 0; shape >> bit; bit++) {
            int64_t left = x + bit % 5 * size;
            int64_t top = y + bit / 5 * size;
            if (shape >> bit & 1)
                tl_canvas_fill(canvas, left, top, left + size, top + size, color);
        }
    }
}

static int64_t width_of(const char *text, int64_t size)
{
    return ((int64_t)strlen(text) * LETTER_WIDTH - 1) * size;
}

/* Writes on a plate, and gives the plate's height. */
static int64_t put_tag(const tl_canvas *canvas, int64_t x, int64_t y, int64_t size, tl_color plate,
                       tl_color color, const char *text)
{
    int64_t height = LETTER_HEIGHT * size + 4;
    tl_canvas_fill(canvas, x, y, x + width_of(text, size) + 6, y + height, plate);
    put_text(canvas, x + 3, y + 3, size, color, text);
    return height;
}

/* One sheet's place in the guide. */
typedef struct {
    tl_canvas canvas;
    const tl_scanned_sheet *sheet;
    int64_t top, scale, width, height;
} panel;

static panel panel_of(const tl_scanned_sheet *sheet, int64_t top)
{
    uint32_t tile = TL_MIN(sheet->grid.tile_width, sheet->grid.tile_height);
    uint32_t room = WANTED_MOST_SIDE / TL_MAX(sheet->image.width, sheet->image.height);
    int64_t scale = TL_MAX(TL_MIN(tl_ceil_div(WANTED_TILE_SIDE, tile), room), 1);
    return (panel){.sheet = sheet,
                   .top = top + TITLE + BORDER / 2,
                   .scale = scale,
                   .width = scale * sheet->image.width,
                   .height = scale * sheet->image.height};
}

static int64_t x_of(const panel *p, uint32_t column)
{
    const tl_block *grid = &p->sheet->grid;
    return BORDER + p->scale * (grid->margin + column * (grid->tile_width + grid->spacing));
}

static int64_t y_of(const panel *p, uint32_t row)
{
    const tl_block *grid = &p->sheet->grid;
    return p->top + p->scale * (grid->margin + row * (grid->tile_height + grid->spacing));
}

static void draw_art(const panel *p, const tl_image *guide)
{
    for (uint32_t y = 0; y < p->height; y++) {
        tl_color *row = tl_image_at(guide, BORDER, (uint32_t)p->top + y);
        const tl_color *art = tl_image_at(&p->sheet->image, 0, y / (uint32_t)p->scale);
        for (uint32_t x = 0; x < p->width; x++) {
            const tl_color *over = &art[x / (uint32_t)p->scale];
            uint8_t grey = (x ^ y) & 8 ? 92 : 104;
            row[x] = over->a == 255 ? *over : (tl_color){grey, grey, grey, 255};
            if (over->a && over->a < 255)
                tl_blend(&row[x], over, 1, true);
        }
    }
}

static void draw_grid(const panel *p)
{
    static const tl_color line = {0, 0, 0, 72};
    const tl_canvas *canvas = &p->canvas;
    int64_t across = p->scale * p->sheet->grid.tile_width;
    int64_t down = p->scale * p->sheet->grid.tile_height;
    int64_t size = TL_MIN(across, down) >= 40 ? 2 : 1;
    uint32_t every = tl_ceil_div(20, (uint64_t)TL_MIN(across, down));
    char text[24];
    for (uint32_t column = 0; column < p->sheet->columns; column++) {
        int64_t x = x_of(p, column);
        tl_canvas_fill(canvas, x, p->top, x + 1, p->top + p->height, line);
        snprintf(text, sizeof text, "%u", column);
        x += (across - width_of(text, size)) / 2;
        for (int64_t end = 0; end < 2 && column % every == 0; end++)
            put_text(canvas, x, end ? p->top + p->height + 6 : p->top - 5 - 7 * size, size, ink,
                     text);
    }
    for (uint32_t row = 0; row < p->sheet->rows; row++) {
        int64_t y = y_of(p, row);
        tl_canvas_fill(canvas, BORDER, y, BORDER + p->width, y + 1, line);
        snprintf(text, sizeof text, "%u", row);
        for (int64_t end = 0; end < 2 && row % every == 0; end++)
            put_text(canvas, end ? BORDER + p->width + 6 : BORDER - 6 - width_of(text, size),
                     y + (down - 7 * size) / 2, size, ink, text);
    }
    /* Far from the rulers, one still has something to count from. */
    for (uint32_t row = 5 * every; row < p->sheet->rows; row += 5 * every) {
        for (uint32_t column = 5 * every; column < p->sheet->columns; column += 5 * every) {
            snprintf(text, sizeof text, "%u,%u", column, row);
            put_tag(canvas, x_of(p, column), y_of(p, row), 1, (tl_color){0, 0, 0, 150}, ink, text);
        }
    }
}

static void draw_frame(const tl_canvas *canvas, const int64_t box[4], int64_t width, tl_color color)
{
    tl_canvas_fill(canvas, box[0], box[1], box[2], box[1] + width, color);
    tl_canvas_fill(canvas, box[0], box[3] - width, box[2], box[3], color);
    tl_canvas_fill(canvas, box[0], box[1], box[0] + width, box[3], color);
    tl_canvas_fill(canvas, box[2] - width, box[1], box[2], box[3], color);
}

static void draw_block(const panel *p, const tl_block *block, size_t number)
{
    static const tl_color colors[] = {{255, 225, 50, 255},
                                      {255, 130, 210, 255},
                                      {90, 240, 255, 255},
                                      {170, 255, 110, 255},
                                      {255, 255, 255, 255}};
    tl_color color = colors[number % TL_COUNT(colors)];
    const tl_block_layout *layout = block->layout;
    int64_t gap = p->scale * block->spacing;
    const int64_t box[] = {x_of(p, block->column), y_of(p, block->row),
                           x_of(p, block->column + layout->columns) - gap,
                           y_of(p, block->row + layout->rows) - gap};
    /* A layout that was worked out may leave out most of its box, and share that with others. */
    bool own = tl_find_word(layout->name, tl_built_in_layouts()) < 0;
    for (const tl_layout_tile *t = layout->tiles; own && t < layout->tiles + layout->count; t++) {
        int64_t x = x_of(p, block->column + t->column + 1) - gap -
                    (int64_t)(number % TL_COUNT(colors) + 1) * DOT - FRAME;
        int64_t y = y_of(p, block->row + t->row + 1) - gap - DOT - FRAME;
        tl_canvas_fill(&p->canvas, x - 1, y - 1, x + DOT, y + DOT, paper);
        tl_canvas_fill(&p->canvas, x, y, x + DOT - 1, y + DOT - 1, color);
    }
    draw_frame(&p->canvas, box, FRAME + 1, paper);
    draw_frame(&p->canvas, box, FRAME, color);
    char origin[24];
    char both[48];
    snprintf(origin, sizeof origin, "@%u,%u", block->column, block->row);
    snprintf(both, sizeof both, "%s %s", origin, layout->name);
    int64_t room = box[2] - box[0] - 6;
    int64_t size = TL_MAX(width_of(origin, 2), width_of(layout->name, 2)) <= room ? 2 : 1;
    bool one_line = width_of(both, size) <= room;
    int64_t height =
        put_tag(&p->canvas, box[0], box[1], size, color, paper, one_line ? both : origin);
    if (!one_line)
        put_tag(&p->canvas, box[0], box[1] + height, size, color, paper, layout->name);
}

bool tl_survey_guide(tl_context *ctx, const tl_survey *sheets, tl_image *guide)
{
    int64_t width = 0;
    int64_t height = 0;
    *guide = (tl_image){0};
    for (size_t i = 0; i < sheets->count; i++) {
        panel p = panel_of(&sheets->sheets[i], height);
        width = TL_MAX(width, TL_MAX(p.width, width_of(tl_path_name(p.sheet->path), 2)));
        height = p.top + p.height + BORDER / 2;
    }
    width += 2L * BORDER;
    if (TL_MAX(width, height) > TL_MAX_SIDE || width * height > TL_MAX_AREA)
        return tl_fail(ctx, tl_in(NULL),
                       "the guide would be %lldx%lld pixels, past the limit for a picture; give "
                       "fewer sheets",
                       (long long)width, (long long)height);
    if (!tl_image_new(ctx, (uint32_t)width, (uint32_t)height, guide))
        return false;
    tl_canvas canvas = {(uint8_t *)guide->pixels, guide->width * sizeof(tl_color), 4,
                        (tl_rect){0, 0, guide->width, guide->height}};
    tl_canvas_fill(&canvas, 0, 0, width, height, paper);
    size_t next = 0;
    int64_t top = 0;
    for (size_t i = 0; i < sheets->count; i++) {
        panel p = panel_of(&sheets->sheets[i], top);
        p.canvas = canvas;
        put_text(&canvas, BORDER, top + 10, 2, ink, tl_path_name(p.sheet->path));
        draw_art(&p, guide);
        draw_grid(&p);
        for (; next < TL_ITEMS(sheets->blocks, tl_found_block) &&
               TL_ITEM(sheets->blocks, tl_found_block, next).sheet == i;
             next++)
            draw_block(&p, &TL_ITEM(sheets->blocks, tl_found_block, next).block, next);
        top = p.top + p.height + BORDER / 2;
    }
    return true;
}
