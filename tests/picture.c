/* Makes and inspects PNG files for the shell tests. */
#include "base/text.h"
#include "image/pixels.h"
#include <stdio.h>

static const char usage[] = "picture flat OUT WxH COLOR\n"
                            "picture noise OUT WxH COLOR SEED\n"
                            "picture fill FILE X,Y,W,H COLOR\n"
                            "picture crop FILE X,Y,W,H OUT\n"
                            "picture size FILE\n"
                            "picture pixel FILE X Y\n"
                            "picture rgba FILE        (bytes, zero where transparent)\n"
                            "picture same A B [LEVELS]\n";

static tl_context ctx;

static void need(bool ok)
{
    if (ok)
        return;
    if (ctx.error.status)
        fprintf(stderr, "%s: %s\n", ctx.error.file, ctx.error.text);
    else
        fputs(usage, stderr);
    exit(2);
}

static uint32_t number(const char *text)
{
    int64_t value = 0;
    need(tl_parse_int(text, 0, UINT32_MAX, &value));
    return (uint32_t)value;
}

static void load(const char *path, tl_image *image)
{
    need(tl_image_load(&ctx, path, image));
    for (size_t i = 0; i < tl_image_area(image); i++)
        if (!image->pixels[i].a)
            image->pixels[i] = (tl_color){0};
}

static void create(char **args, bool noisy, tl_image *image)
{
    uint32_t width = 0;
    uint32_t height = 0;
    tl_color color;
    need(tl_parse_size(args[1], TL_MAX_SIDE, &width, &height) && tl_color_parse(args[2], &color) &&
         tl_image_new(&ctx, width, height, image));
    for (size_t i = 0; i < tl_image_area(image); i++) {
        uint32_t noise = noisy ? tl_mix32((uint32_t)i + number(args[3]) * 7919) & 0x1F1F1F : 0;
        tl_pixel_set(&image->pixels[i], tl_pixel_get(&color) ^ noise);
    }
    need(tl_image_save(&ctx, image, args[0]));
}

static int compare(const tl_image *a, const tl_image *b, int levels)
{
    if (a->width != b->width || a->height != b->height) {
        fprintf(stderr, "%ux%u is not %ux%u\n", a->width, a->height, b->width, b->height);
        return 1;
    }
    for (size_t i = 0; i < 4 * tl_image_area(a); i++) {
        if (abs(((uint8_t *)a->pixels)[i] - ((uint8_t *)b->pixels)[i]) > levels) {
            fprintf(stderr, "the pictures differ at %zu,%zu\n", i / 4 % a->width, i / 4 / a->width);
            return 1;
        }
    }
    return 0;
}

static void edit(const char *verb, char **args, const tl_image *image, tl_image *part)
{
    tl_rect rect;
    tl_color color;
    const char *text = args[1];
    need(tl_scan_rect(&text, &rect) && tl_image_new(&ctx, rect.width, rect.height, part));
    if (!strcmp(verb, "crop")) {
        tl_image_paste(part, image, -(int64_t)rect.x, -(int64_t)rect.y);
        need(tl_image_save(&ctx, part, args[2]));
        return;
    }
    need(!strcmp(verb, "fill") && tl_color_parse(args[2], &color));
    for (size_t i = 0; i < tl_image_area(part); i++)
        part->pixels[i] = color;
    tl_image_paste(image, part, rect.x, rect.y);
    need(tl_image_save(&ctx, image, args[0]));
}

int main(int argc, char **argv)
{
    static tl_image image;
    static tl_image other;
    need(argc >= 3);
    const char *verb = argv[1];
    if (argc == 5 + !strcmp(verb, "noise") && (argc == 6 || !strcmp(verb, "flat"))) {
        create(argv + 2, argc == 6, &image);
        return 0;
    }
    load(argv[2], &image);
    if (!strcmp(verb, "size")) {
        printf("%ux%u\n", image.width, image.height);
    } else if (!strcmp(verb, "rgba")) {
        fwrite(image.pixels, sizeof(tl_color), tl_image_area(&image), stdout);
    } else if (!strcmp(verb, "same") && argc >= 4) {
        load(argv[3], &other);
        return compare(&image, &other, argc > 4 ? (int)number(argv[4]) : 0);
    } else if (!strcmp(verb, "pixel") && argc == 5) {
        need(number(argv[3]) < image.width && number(argv[4]) < image.height);
        const tl_color *c = tl_image_at(&image, number(argv[3]), number(argv[4]));
        printf("%02x%02x%02x%02x\n", c->r, c->g, c->b, c->a);
    } else {
        need(argc == 5);
        edit(verb, argv + 2, &image, &other);
    }
    return 0;
}
