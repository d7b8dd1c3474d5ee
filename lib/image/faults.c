/* Why a file is no picture that we read: what it is instead, or how it is damaged. */
#include "image/format.h"

#define OTHER(what) "this is " what ", which cannot be read; export it as PNG"
#define SIGN(at, bytes, verdict)              \
    {                                         \
        at, sizeof(bytes) - 1, bytes, verdict \
    }

static const struct {
    size_t at, length;
    const char *bytes, *verdict;
} signatures[] = {
    SIGN(0, "version https://git-lfs",
         "this is a Git LFS pointer, not the picture itself; fetch that with `git lfs pull`"),
    SIGN(0, "/annex/objects/",
         "this is a git-annex pointer, not the picture itself; fetch that with `git annex get`"),
    SIGN(0, "\xEF\xBF\xBDPNG", "the PNG was damaged by being saved as text; export it again"),
    SIGN(0, "\0\5\x16\7",
         "this holds macOS's notes on a file, not the picture; use the name without ._"),
    SIGN(0, "ASEF", "this is an Adobe swatch file, not an Aseprite picture; give a picture"),
    SIGN(0, "PK\3\4",
         "this is a ZIP archive, or a Krita or OpenRaster file; unpack it, or "
         "export it as PNG"),
    SIGN(0, "BM", OTHER("a BMP picture")),
    SIGN(0, "GIF8", OTHER("a GIF picture")),
    SIGN(8, "WEBP", OTHER("a WebP picture")),
    SIGN(0, "II*\0", OTHER("a TIFF picture")),
    SIGN(0, "MM\0*", OTHER("a TIFF picture")),
    SIGN(0, "8BPS", OTHER("a Photoshop (PSD) picture")),
    SIGN(0, "gimp xcf", OTHER("a GIMP picture")),
    SIGN(4, "ftypavif", OTHER("an AVIF picture")),
    SIGN(4, "ftypheic", OTHER("a HEIC picture")),
    SIGN(0, "DDS ", OTHER("a DDS texture")),
    SIGN(0, "qoif", OTHER("a QOI picture")),
    SIGN(0, "%PDF", OTHER("a PDF document")),
};

static const char *judge_text(const char *text)
{
    text += strspn(text, "\xEF\xBB\xBF \t\r\n");
    if (*text == '<' && (strcasestr(text, "<!doctype html") || strcasestr(text, "<html")))
        return "this is an HTML page, not a picture; download the picture itself (the raw file)";
    if (*text == '<' && strstr(text, "<svg"))
        return OTHER("an SVG drawing");
    if (*text == '<')
        return "this is XML text, not a picture; give a PNG, JPEG or Aseprite file";
    /* Where it cannot make links, Git checks one out as a file with the target's name in it. */
    if (tl_after(text, "../") && !strchr(text, '\n'))
        return "this is a symbolic link that was stored as text; use the picture that it names";
    return "this is not a PNG, JPEG or Aseprite picture; export it as PNG";
}

static const char *judge(const tl_input *input)
{
    if (!input->size)
        return "the file is empty; copy or export the picture again";
    for (size_t i = 0; i < TL_COUNT(signatures); i++)
        if (input->size >= signatures[i].at + signatures[i].length &&
            !memcmp(input->bytes + signatures[i].at, signatures[i].bytes, signatures[i].length))
            return signatures[i].verdict;
    char text[1024] = {0};
    memcpy(text, input->bytes, TL_MIN(input->size, sizeof text - 1));
    return judge_text(text);
}

void tl_not_a_picture(tl_context *ctx, const tl_input *input)
{
    tl_set_error(ctx, TL_INVALID, tl_in(input->name), "%s", judge(input));
}

bool tl_picture_cut_short(const tl_decoder *d)
{
    return tl_fail(d->ctx, tl_in(d->input->name),
                   "the %s is cut short, after %zu byte%s; copy or export it again",
                   d->format->name, d->input->size, TL_PLURAL(d->input->size));
}

bool tl_picture_damaged(const tl_decoder *d, const char *how)
{
    return tl_fail(d->ctx, tl_in(d->input->name), "the %s is damaged (%s); export it again",
                   d->format->name, how);
}
