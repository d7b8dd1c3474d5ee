/* Errors and warnings, and telling the caller of them. */
#include "base/text.h"
#include <ctype.h>
#include <stdio.h>

static bool is_name_character(char c)
{
    return c == '_' || isalnum((unsigned char)c);
}

/* Puts the caller's words in the place of the library's names; of two names, the first that fits.
 */
static void respell(tl_context *ctx, char *text, size_t size)
{
    const char *const *spellings = tl_root_context(ctx)->spellings;
    bool quoted = false; /* the user's own words */
    for (char *at = text; spellings && *at; at++) {
        quoted ^= *at == '"';
        if (quoted || (*at | ' ') != 't' || (at > text && is_name_character(at[-1])))
            continue;
        for (const char *const *pair = spellings; *pair; pair += 2) {
            const char *rest = tl_after(at, pair[0]);
            if (!rest || is_name_character(*rest))
                continue;
            char tail[sizeof ctx->error.text];
            snprintf(tail, sizeof tail, "%s", rest);
            snprintf(at, size - (size_t)(at - text), "%s%s", pair[1], tail);
            break;
        }
    }
}

void tl_format_message(tl_context *ctx, tl_message *message, tl_status status, tl_place place,
                       const char *format, va_list args)
{
    /* Built aside, because the arguments may point into the message that they replace. */
    tl_message made = {.status = status, .line = place.line};
    snprintf(made.file, sizeof made.file, "%s", place.file ? place.file : "");
    vsnprintf(made.text, sizeof made.text, format, args);
    respell(ctx, made.text, sizeof made.text);
    tl_make_printable(made.file);
    tl_make_printable(made.text);
    *message = made;
}

void tl_set_error(tl_context *ctx, tl_status status, tl_place place, const char *format, ...)
{
    va_list args;
    va_start(args, format);
    tl_format_message(ctx, &ctx->error, status, place, format, args);
    va_end(args);
}

void tl_warn(tl_context *ctx, tl_place place, const char *format, ...)
{
    if (!ctx->warn)
        return;
    tl_message warning;
    va_list args;
    va_start(args, format);
    tl_format_message(ctx, &warning, TL_OK, place, format, args);
    va_end(args);
    ctx->warn(ctx->user, &warning);
}

void tl_add_detail(tl_context *ctx, const char *format, ...)
{
    tl_message *message = &ctx->error;
    char line[256];
    va_list args;
    va_start(args, format);
    vsnprintf(line, sizeof line, format, args);
    va_end(args);
    respell(ctx, line, sizeof line);
    tl_make_printable(line);
    size_t used = strlen(message->detail);
    if (used + strlen(line) + 2 <= sizeof message->detail)
        snprintf(message->detail + used, sizeof message->detail - used, "%s\n", line);
}

tl_hint tl_phrase(const char *format, ...)
{
    tl_hint phrase = {0};
    va_list args;
    va_start(args, format);
    vsnprintf(phrase.text, sizeof phrase.text, format, args);
    va_end(args);
    return phrase;
}

bool tl_blame(tl_context *ctx, tl_place place)
{
    if (ctx->error.status == TL_CANNOT_OPEN)
        tl_set_error(ctx, TL_MISSING_FILE, place, "%s: %s", ctx->error.file, ctx->error.text);
    return false;
}

tl_context *tl_root_context(tl_context *ctx)
{
    while (ctx->parent)
        ctx = ctx->parent;
    return ctx;
}
