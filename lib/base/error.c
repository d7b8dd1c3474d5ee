/* Errors and warnings, and telling the caller of them. */
#include "base/text.h"
#include <stdio.h>

void tl_format_message(tl_message *message, tl_status status, tl_place place, const char *format,
                       va_list args)
{
    /* Built aside, because the arguments may point into the message that they replace. */
    tl_message made = {.status = status, .line = place.line};
    snprintf(made.file, sizeof made.file, "%s", place.file ? place.file : "");
    vsnprintf(made.text, sizeof made.text, format, args);
    tl_make_printable(made.file);
    tl_make_printable(made.text);
    *message = made;
}

void tl_set_error(tl_context *ctx, tl_status status, tl_place place, const char *format, ...)
{
    va_list args;
    va_start(args, format);
    tl_format_message(&ctx->error, status, place, format, args);
    va_end(args);
}

void tl_warn(tl_context *ctx, tl_place place, const char *format, ...)
{
    if (!ctx->warn)
        return;
    tl_message warning;
    va_list args;
    va_start(args, format);
    tl_format_message(&warning, TL_OK, place, format, args);
    va_end(args);
    ctx->warn(ctx->user, &warning);
}

void tl_add_detail(tl_message *message, const char *format, ...)
{
    char line[256];
    va_list args;
    va_start(args, format);
    vsnprintf(line, sizeof line, format, args);
    va_end(args);
    tl_make_printable(line);
    size_t used = strlen(message->detail);
    if (used + strlen(line) + 2 <= sizeof message->detail)
        snprintf(message->detail + used, sizeof message->detail - used, "%s\n", line);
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
