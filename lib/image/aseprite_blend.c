/* The colour that each of Aseprite's blend modes makes of two opaque ones. The formulas are those
 * of the W3C's "Compositing and Blending", rounded as Aseprite does. */
#include "image/aseprite.h"
#include <math.h>

static int product(int a, int b)
{
    return (int)tl_div255((uint32_t)(a * b));
}

static int quotient(int a, int b)
{
    return !a ? 0 : a >= b ? 255 : (a * 255 + b / 2) / b;
}

static int screen(int a, int b)
{
    return a + b - product(a, b);
}

static int hard_light(int lit, int light)
{
    return light < 128 ? product(lit, 2 * light) : screen(lit, 2 * light - 255);
}

static int soft_light(double lit, double light)
{
    double brightest = lit > 0.25 ? sqrt(lit) : ((16 * lit - 12) * lit + 4) * lit;
    double change =
        light > 0.5 ? (2 * light - 1) * (brightest - lit) : (2 * light - 1) * lit * (1 - lit);
    return (int)lround((lit + change) * 255);
}

static int mix_channel(tl_ase_mode mode, int under, int over)
{
    switch (mode) {
    case TL_ASE_MULTIPLY:
        return product(under, over);
    case TL_ASE_SCREEN:
        return screen(under, over);
    case TL_ASE_OVERLAY:
        return hard_light(over, under);
    case TL_ASE_DARKEN:
        return TL_MIN(under, over);
    case TL_ASE_LIGHTEN:
        return TL_MAX(under, over);
    case TL_ASE_DODGE:
        return quotient(under, 255 - over);
    case TL_ASE_BURN:
        return 255 - quotient(255 - under, over);
    case TL_ASE_HARD_LIGHT:
        return hard_light(under, over);
    case TL_ASE_SOFT_LIGHT:
        return soft_light(under / 255.0, over / 255.0);
    case TL_ASE_DIFFERENCE:
        return abs(under - over);
    case TL_ASE_EXCLUSION:
        return under + over - 2 * product(under, over);
    case TL_ASE_ADDITION:
        return TL_MIN(under + over, 255);
    case TL_ASE_SUBTRACT:
        return TL_MAX(under - over, 0);
    case TL_ASE_DIVIDE:
        return quotient(under, over);
    default:
        return over;
    }
}

/* These take red, green and blue from 0 to 1. */
static double darkest(const double *c)
{
    return fmin(c[0], fmin(c[1], c[2]));
}

static double lightest(const double *c)
{
    return fmax(c[0], fmax(c[1], c[2]));
}

static double luminosity(const double *c)
{
    return 0.3 * c[0] + 0.59 * c[1] + 0.11 * c[2];
}

static void take_saturation(double *c, const double *from)
{
    double wanted = lightest(from) - darkest(from);
    double low = darkest(c);
    double range = lightest(c) - low;
    for (int i = 0; i < 3; i++)
        c[i] = range > 0 ? (c[i] - low) * wanted / range : 0;
}

/* A colour that leaves the range is drawn toward the grey of its luminosity. */
static tl_color with_luminosity(double *c, double wanted, uint8_t alpha)
{
    double step = wanted - luminosity(c);
    for (int i = 0; i < 3; i++)
        c[i] += step;
    double grey = luminosity(c);
    double low = darkest(c);
    double high = lightest(c);
    for (int i = 0; i < 3; i++) {
        if (low < 0 && low < grey)
            c[i] = grey + (c[i] - grey) * grey / (grey - low);
        if (high > 1 && high > grey)
            c[i] = grey + (c[i] - grey) * (1 - grey) / (high - grey);
    }
    return (tl_color){(uint8_t)(255 * c[0]), (uint8_t)(255 * c[1]), (uint8_t)(255 * c[2]), alpha};
}

/* The modes that take some of hue, saturation and luminosity from above, and the rest from below.
 */
static tl_color mix_qualities(tl_ase_mode mode, tl_color under, tl_color over)
{
    double below[] = {under.r / 255.0, under.g / 255.0, under.b / 255.0};
    double above[] = {over.r / 255.0, over.g / 255.0, over.b / 255.0};
    double wanted = luminosity(mode == TL_ASE_LUMINOSITY ? above : below);
    if (mode == TL_ASE_HUE)
        take_saturation(above, below);
    if (mode == TL_ASE_SATURATION)
        take_saturation(below, above);
    return with_luminosity(mode == TL_ASE_HUE || mode == TL_ASE_COLOR ? above : below, wanted,
                           over.a);
}

tl_color tl_aseprite_mix(tl_ase_mode mode, tl_color under, tl_color over)
{
    if (mode >= TL_ASE_HUE && mode <= TL_ASE_LUMINOSITY)
        return mix_qualities(mode, under, over);
    return (tl_color){(uint8_t)mix_channel(mode, under.r, over.r),
                      (uint8_t)mix_channel(mode, under.g, over.g),
                      (uint8_t)mix_channel(mode, under.b, over.b), over.a};
}
