/* All of libtileloom but its lettering, which is in font.h. See tileloom(3). */
#ifndef TILELOOM_H
#define TILELOOM_H

#include <tileloom/automap.h>
#include <tileloom/autotile.h>
#include <tileloom/bake.h>
#include <tileloom/batch.h>
#include <tileloom/diff.h>
#include <tileloom/formats.h>
#include <tileloom/live.h>
#include <tileloom/pack.h>
#include <tileloom/page.h>
#include <tileloom/render.h>
#include <tileloom/search.h>
#include <tileloom/terrain.h>
#include <tileloom/validate.h>

#endif
