/* Walks a marker through a Tileloom world, picks up its items, and digs. */
#include "world.h"
#include <png.h>
#include <stdio.h>
#include <unistd.h>

enum { FRAME_MILLISECONDS = 16 };

static const char usage[] =
    "usage: game [-s WxH] [-z ZOOM] [-m MOVES] [-t MS] [-o SHOT.png] [-b]\n"
    "            MAP.tlm MAP.tlc|TILESET.ini [ATLASES]\n"
    "Arrows walk, dragging scrolls, the wheel or + and - zoom, and Escape quits.\n"
    "With a tileset in place of the cache, Space digs the cell ahead; so does x in MOVES.\n"
    "  -s  the window's size        -m  first take these steps: u, d, l or r for each\n"
    "  -z  the first zoom           -o  save one frame and quit; needs no display\n"
    "  -t  the time to start at     -b  draw the bare map, without marker and items";

typedef struct {
    game_world world;
    SDL_Renderer *renderer;
    int x, y;                  /* the marker's cell */
    SDL_Point facing;          /* the last step that it took or tried */
    double camera_x, camera_y; /* the middle of the window, in cells */
    double zoom;
    uint64_t time; /* in milliseconds */
    bool bare;
} game;

/* Neighbours share each rounded border, so no zoom opens a gap between them. */
static SDL_Rect cell_on_screen(const game *g, SDL_Point screen, int x, int y)
{
    double width = g->world.tile_width * g->zoom;
    double height = g->world.tile_height * g->zoom;
    int left = (int)SDL_floor((x - g->camera_x) * width + screen.x / 2.0);
    int top = (int)SDL_floor((y - g->camera_y) * height + screen.y / 2.0);
    int right = (int)SDL_floor((x + 1 - g->camera_x) * width + screen.x / 2.0);
    int bottom = (int)SDL_floor((y + 1 - g->camera_y) * height + screen.y / 2.0);
    return (SDL_Rect){left, top, right - left, bottom - top};
}

/* SDL flips first and turns then, here about the top left, which lands at the top right. */
static void copy_flipped(const game *g, SDL_Texture *texture, SDL_Rect from, SDL_Rect to,
                         uint32_t flips)
{
    bool swap = flips & TL_READ_SWAP_XY;
    bool across = flips & (swap ? TL_READ_FLIP_Y : TL_READ_FLIP_X);
    bool down = swap ? !(flips & TL_READ_FLIP_X) : flips & TL_READ_FLIP_Y;
    if (swap) {
        from = (SDL_Rect){from.x, from.y, from.h, from.w};
        to = (SDL_Rect){to.x + to.w, to.y, to.h, to.w};
    }
    SDL_RenderCopyEx(g->renderer, texture, &from, &to, swap ? 90 : 0, &(SDL_Point){0, 0},
                     (SDL_RendererFlip)(across * SDL_FLIP_HORIZONTAL + down * SDL_FLIP_VERTICAL));
}

/* Multiplies two colours of the form 0xRRGGBBAA. */
static uint32_t times(uint32_t a, uint32_t b)
{
    uint32_t product = 0;
    for (int shift = 0; shift < 32; shift += 8)
        product |= ((a >> shift & 255) * (b >> shift & 255) + 127) / 255 << shift;
    return product;
}

static void draw_piece(const game *g, const tl_tlc_piece *piece, SDL_Rect cell, uint32_t light)
{
    const game_world *world = &g->world;
    uint32_t number = tl_tlc_moment(&world->cache, piece->sprite, g->time);
    if (number >= world->cache.sprite_count)
        return;
    tl_tlc_sprite sprite = tl_tlc_sprite_at(&world->cache, number);
    sprite_place place = world->sprites[number];
    SDL_Rect from = {place.corner.x + (int)piece->from_x, place.corner.y + (int)piece->from_y,
                     (int)piece->width, (int)piece->height};
    int left = (int)piece->x * cell.w / world->tile_width;
    int top = (int)piece->y * cell.h / world->tile_height;
    SDL_Rect to = {cell.x + left, cell.y + top,
                   ((int)piece->x + from.w) * cell.w / world->tile_width - left,
                   ((int)piece->y + from.h) * cell.h / world->tile_height - top};
    uint32_t rgba = times(times(sprite.tint, light), place.texture ? UINT32_MAX : sprite.color);
    SDL_Color c = {(Uint8)(rgba >> 24), (Uint8)(rgba >> 16), (Uint8)(rgba >> 8), (Uint8)rgba};
    if (place.texture) {
        SDL_SetTextureColorMod(place.texture, c.r, c.g, c.b);
        SDL_SetTextureAlphaMod(place.texture, c.a);
        copy_flipped(g, place.texture, from, to, sprite.flips);
    } else {
        SDL_SetRenderDrawColor(g->renderer, c.r, c.g, c.b, c.a);
        SDL_RenderFillRect(g->renderer, &to);
    }
}

/* All that is left to a game, whatever the kind of tile: one lookup, and a short loop. */
static void draw_cell(const game *g, uint32_t x, uint32_t y, SDL_Rect cell, bool over)
{
    const tl_tlc *cache = &g->world.cache;
    uint32_t light = tl_tlm_tint(&g->world.map, x, y) << 8 | 255;
    tl_cursor look = tl_tlc_look(cache, tl_tlc_index(cache, x, y));
    for (tl_tlc_piece piece; tl_tlc_next_piece(&look, &piece);)
        if (piece.over == over)
            draw_piece(g, &piece, cell, light);
}

static void draw_token(const game *g, SDL_Rect cell, SDL_Color color)
{
    SDL_Rect box = {cell.x + cell.w / 4, cell.y + cell.h / 4, cell.w / 2, cell.h / 2};
    SDL_SetRenderDrawColor(g->renderer, color.r, color.g, color.b, 255);
    SDL_RenderFillRect(g->renderer, &box);
    SDL_SetRenderDrawColor(g->renderer, 0, 0, 0, 255);
    SDL_RenderDrawRect(g->renderer, &box);
}

/* Only the cells on the screen are visited, so the size of the world costs nothing. */
static void draw_cells(const game *g, SDL_Point screen, bool over)
{
    const game_world *world = &g->world;
    double across = screen.x / (2 * world->tile_width * g->zoom);
    double down = screen.y / (2 * world->tile_height * g->zoom);
    int right = SDL_min((int)(g->camera_x + across), (int)world->map.width - 1);
    int bottom = SDL_min((int)(g->camera_y + down), (int)world->map.height - 1);
    for (int y = SDL_max((int)(g->camera_y - down), 0); y <= bottom; y++)
        for (int x = SDL_max((int)(g->camera_x - across), 0); x <= right; x++)
            draw_cell(g, (uint32_t)x, (uint32_t)y, cell_on_screen(g, screen, x, y), over);
}

static void draw(const game *g)
{
    const game_world *world = &g->world;
    SDL_Point screen;
    SDL_GetRendererOutputSize(g->renderer, &screen.x, &screen.y);
    SDL_SetRenderDrawBlendMode(g->renderer, SDL_BLENDMODE_BLEND);
    SDL_SetRenderDrawColor(g->renderer, 0, 0, 0, 255);
    SDL_RenderClear(g->renderer);
    draw_cells(g, screen, false);
    for (const item *it = world->items; it < world->items + world->item_count; it++)
        if (!it->taken && !g->bare)
            draw_token(g, cell_on_screen(g, screen, it->x, it->y), (SDL_Color){255, 216, 77, 255});
    if (!g->bare)
        draw_token(g, cell_on_screen(g, screen, g->x, g->y), (SDL_Color){255, 48, 96, 255});
    draw_cells(g, screen, true);
}

static void arrive(game *g, int x, int y)
{
    g->x = x;
    g->y = y;
    g->camera_x = x + 0.5;
    g->camera_y = y + 0.5;
    for (item *it = g->world.items; it < g->world.items + g->world.item_count; it++) {
        if (!it->taken && it->x == x && it->y == y) {
            it->taken = true;
            printf("picked up %s\n", it->name);
        }
    }
}

static void step(game *g, char move)
{
    g->facing = (SDL_Point){(move == 'r') - (move == 'l'), (move == 'd') - (move == 'u')};
    if (world_can_step(&g->world, (SDL_Point){g->x, g->y}, g->facing))
        arrive(g, g->x + g->facing.x, g->y + g->facing.y);
}

static void dig(game *g)
{
    if (CAN_DIG && g->world.diggings)
        diggings_dig(g->world.diggings, (uint32_t)(g->x + g->facing.x),
                     (uint32_t)(g->y + g->facing.y), &g->world.cache);
}

static void zoom_by(game *g, double factor)
{
    double cell = SDL_min(g->world.tile_width, g->world.tile_height);
    g->zoom = SDL_clamp(g->zoom * factor, 4 / cell, 32);
}

static void press(game *g, SDL_Keycode key)
{
    if (key >= SDLK_RIGHT && key <= SDLK_UP)
        step(g, "rldu"[key - SDLK_RIGHT]);
    else if (key == SDLK_SPACE)
        dig(g);
    else if (key == SDLK_PLUS || key == SDLK_EQUALS || key == SDLK_KP_PLUS)
        zoom_by(g, 1.25);
    else if (key == SDLK_MINUS || key == SDLK_KP_MINUS)
        zoom_by(g, 0.8);
}

static void play(game *g)
{
    const uint64_t start = g->time - SDL_GetTicks64();
    for (SDL_Event event;;) {
        if (!SDL_WaitEventTimeout(&event, g->world.moves ? FRAME_MILLISECONDS : -1))
            event.type = SDL_FIRSTEVENT;
        g->time = start + SDL_GetTicks64();
        if (event.type == SDL_QUIT ||
            (event.type == SDL_KEYDOWN && event.key.keysym.sym == SDLK_ESCAPE))
            return;
        if (event.type == SDL_KEYDOWN)
            press(g, event.key.keysym.sym);
        if (event.type == SDL_MOUSEWHEEL)
            zoom_by(g, SDL_pow(1.1, event.wheel.y));
        if (event.type == SDL_MOUSEMOTION && event.motion.state) {
            g->camera_x -= event.motion.xrel / (g->world.tile_width * g->zoom);
            g->camera_y -= event.motion.yrel / (g->world.tile_height * g->zoom);
        }
        if (!SDL_HasEvents(SDL_QUIT, SDL_MOUSEWHEEL)) {
            draw(g);
            SDL_RenderPresent(g->renderer);
        }
    }
}

static void save_frame(const game *g, SDL_Surface *surface, const char *path)
{
    draw(g);
    SDL_RenderPresent(g->renderer);
    png_image image = {.version = PNG_IMAGE_VERSION,
                       .width = (uint32_t)surface->w,
                       .height = (uint32_t)surface->h,
                       .format = PNG_FORMAT_RGB};
    SDL_Surface *rgb = SDL_ConvertSurfaceFormat(surface, SDL_PIXELFORMAT_RGB24, 0);
    if (!rgb || !png_image_write_to_file(&image, path, 0, rgb->pixels, rgb->pitch, NULL))
        die(path, rgb ? image.message : SDL_GetError());
    SDL_FreeSurface(rgb);
}

typedef struct {
    int width, height;
    const char *moves, *shot;
} settings;

static bool read_options(int argc, char **argv, settings *s, game *g)
{
    for (int option; (option = getopt(argc, argv, "s:z:m:t:o:b")) != -1;) {
        char *end = "";
        if (option == 's') {
            s->width = (int)strtol(optarg, &end, 10);
            s->height = *end == 'x' ? (int)strtol(end + 1, &end, 10) : 0;
        }
        if (option == 'z')
            g->zoom = strtod(optarg, &end);
        if (option == 't')
            g->time = strtoull(optarg, &end, 10);
        if (option == 'm')
            s->moves = optarg;
        if (option == 'o')
            s->shot = optarg;
        g->bare |= option == 'b';
        if (option == '?' || *end)
            return false;
    }
    return (argc - optind == 2 || argc - optind == 3) && s->width > 0 && s->height > 0 &&
           g->zoom > 0 && !s->moves[strspn(s->moves, "udlrx")];
}

int main(int argc, char **argv)
{
    static game g = {.facing = {0, 1}, .zoom = 2};
    settings s = {960, 640, "", NULL};
    if (!read_options(argc, argv, &s, &g)) {
        fprintf(stderr, "%s\n", usage);
        return 2;
    }
    SDL_Surface *surface = NULL;
    SDL_Window *window = NULL;
    if (s.shot) {
        surface = SDL_CreateRGBSurfaceWithFormat(0, s.width, s.height, 32, SDL_PIXELFORMAT_RGB888);
        g.renderer = surface ? SDL_CreateSoftwareRenderer(surface) : NULL;
    } else if (SDL_Init(SDL_INIT_VIDEO) == 0) {
        window = SDL_CreateWindow("Tileloom sample", SDL_WINDOWPOS_UNDEFINED,
                                  SDL_WINDOWPOS_UNDEFINED, s.width, s.height, SDL_WINDOW_RESIZABLE);
        g.renderer = window ? SDL_CreateRenderer(window, -1, 0) : NULL;
    }
    if (!g.renderer)
        die("SDL", SDL_GetError());

    world_load(&g.world, g.renderer, argv[optind], argv[optind + 1], argv[optind + 2]);
    zoom_by(&g, 1);
    arrive(&g, g.world.start.x, g.world.start.y);
    for (const char *move = s.moves; *move; move++) {
        if (*move == 'x')
            dig(&g);
        else
            step(&g, *move);
    }
    if (surface)
        save_frame(&g, surface, s.shot);
    else
        play(&g);
    printf("stopped at %d,%d\n", g.x, g.y);

    world_free(&g.world);
    SDL_DestroyRenderer(g.renderer);
    SDL_FreeSurface(surface);
    if (window)
        SDL_DestroyWindow(window);
    SDL_Quit();
    return 0;
}
