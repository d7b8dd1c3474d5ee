// Draws the cells. Each screen pixel is one lookup in a picture of about the screen's resolution,
// so a frame costs the same in a world of any size. A pixel is one number, red lowest.
"use strict";

const STORE_PIXELS = 1 << 24;
const BLOCKED_TINT = 0x603030ff;
const CLOSED_SIDE = 0xe03030ff;

// Straight alpha in integers, as tl-render does it.
function blend(under, over) {
    const alpha = over >>> 24;
    if (alpha === 255) return over;
    if (alpha === 0) return under;
    const above = alpha * 255, below = (under >>> 24) * (255 - alpha), total = above + below;
    let result = (total + 127) / 255 << 24;
    for (let shift = 0; shift < 24; shift += 8) {
        const sum = (over >> shift & 255) * above + (under >> shift & 255) * below;
        result |= (sum + (total >> 1)) / total << shift;
    }
    return result;
}

// Averages each 2 by 2 pixels, weighted by alpha. With a palette, `pixels` are numbers in it.
function halve(pixels, width, height, palette) {
    const half = new Int32Array((width + 1 >> 1) * (height + 1 >> 1));
    for (let top = 0, to = 0; top < height; top += 2) {
        for (let left = 0; left < width; left += 2) {
            let red = 0, green = 0, blue = 0, weight = 0, count = 0;
            for (let y = top; y < top + 2 && y < height; y++) {
                for (let x = left; x < left + 2 && x < width; x++, count++) {
                    const pixel = palette ? palette[pixels[y * width + x]] : pixels[y * width + x];
                    const alpha = pixel >>> 24;
                    red += (pixel & 255) * alpha;
                    green += (pixel >> 8 & 255) * alpha;
                    blue += (pixel >> 16 & 255) * alpha;
                    weight += alpha;
                }
            }
            half[to++] = weight && (red / weight + 0.5 | green / weight + 0.5 << 8 |
                blue / weight + 0.5 << 16 | weight / count + 0.5 << 24);
        }
    }
    return half;
}

// Finishes the picture of a look, at the natural size (level 0) or halved `level` times.
class Painter {
    constructor(world) {
        this.world = world;
        this.levels = [];
        let width = world.tileWidth, height = world.tileHeight;
        for (;; width = width + 1 >> 1, height = height + 1 >> 1) {
            const pictures = this.levels.length ? new Map() : world.pictures;
            this.levels.push({ width, height, area: width * height, pictures });
            if (width * height === 1) break;
        }
        const heights = Object.values(world.layers[0].tiles).map(tile => tile.height);
        this.heights = [...new Set(heights)].sort((a, b) => a - b);
    }

    picture(key, level) {
        let pixels = this.levels[level].pictures.get(key);
        if (!pixels && level) {
            const { width, height } = this.levels[level - 1];
            pixels = halve(this.picture(key, level - 1), width, height, null);
            this.levels[level].pictures.set(key, pixels);
        }
        return pixels;
    }

    paint(look, level, switches, to, at) {
        const { world } = this, { area } = this.levels[level];
        const draw = (layer, code, frame) => {
            const pixels = this.picture(World.pictureKey(layer, code, frame), level);
            for (let i = 0; i < area; i++) to[at + i] = blend(to[at + i], pixels[i] | 0);
        };
        to.fill(0, at, at + area);
        for (let layer = 0; layer < world.layers.length; layer++) {
            if (switches.hidden.has(layer)) continue;
            const code = world.code(look, layer);
            if (world.layers[layer].tiles[code]?.drawn)
                draw(layer, code, PLAIN_FRAME + world.variant(look, layer));
            if (!layer && switches.transitions)
                world.eachOverlay(look, (terrain, frame) => draw(0, terrain, frame));
        }
        if (world.background)
            for (let i = at; i < at + area; i++) to[i] = blend(world.background, to[i]);
        if (switches.shown.has("heights")) this.tintHeight(look, to, at, area);
        if (switches.shown.has("collision")) this.tintSides(world.sides(look), level, to, at);
    }

    tintHeight(look, to, at, area) {
        const rank = Math.max(this.heights.indexOf(this.world.tile(look, 0)?.height), 0);
        const grey = Math.round(255 * rank / Math.max(this.heights.length - 1, 1));
        for (let i = at; i < at + area; i++) to[i] = blend(to[i], 0xa0 << 24 | grey * 0x010101);
    }

    tintSides(open, level, to, at) {
        const { width, height } = this.levels[level];
        const rim = Math.max(Math.min(width, height) >> 4, 1);
        for (let y = 0; y < height; y++) {
            for (let x = 0; x < width; x++, at++) {
                const near = (y < rim && SIDES.top) | (y >= height - rim && SIDES.bottom) |
                    (x < rim && SIDES.left) | (x >= width - rim && SIDES.right);
                if (!open) to[at] = blend(to[at], BLOCKED_TINT);
                else if (near & ~open) to[at] = blend(to[at], CLOSED_SIDE);
            }
        }
    }
}

// For each screen pixel along one axis that is on the map: the block of the map that it is in,
// and which of that block's `texels` it shows.
function sampleAxis(origin, pixels, blockSize, extent, texels) {
    const first = Math.min(Math.max(-origin, 0), pixels);
    const count = Math.max(Math.min(Math.ceil(extent - origin - 0.5), pixels) - first, 0);
    const blocks = new Int32Array(count), parts = new Int32Array(count);
    for (let i = 0; i < count; i++) {
        const texel = Math.floor((origin + first + i + 0.5) / blockSize * texels);
        blocks[i] = texel / texels;
        parts[i] = texel % texels;
    }
    return { first, count, blocks, parts };
}

function gather(to, at, from, offset, indices) {
    for (let i = 0; i < indices.length; i++) to[at + i] = from[offset + indices[i]];
}

function gatherLooks(to, at, looks, offset, indices, palette) {
    for (let i = 0; i < indices.length; i++) to[at + i] = palette[looks[offset + indices[i]]];
}

class Terrain {
    constructor(world, canvas, switches) {
        this.world = world;
        this.context = canvas.getContext("2d");
        this.switches = switches;
        this.painter = new Painter(world);
        this.store = new Int32Array(STORE_PIXELS);
        this.forget();
    }

    // Call when a switch has changed.
    forget() {
        this.drawn = null; // the frame that is in this.image
        this.overviews = [];
        this.places = []; // per level and look: where its picture is in the store, or 0
        this.used = 1;
    }

    // `frame` gives the screen's size, the map's pixel at its top left, and a cell's size.
    draw(frame) {
        if (this.image?.width !== frame.width || this.image?.height !== frame.height)
            this.image = new ImageData(frame.width, frame.height);
        const screen = new Int32Array(this.image.data.buffer);
        const cellsPerPixel = 1 / Math.max(frame.cellWidth, frame.cellHeight);
        const shrink = Math.round(Math.log2(cellsPerPixel));
        for (const [x, y, width, height] of this.scroll(screen, frame)) {
            if (!width || !height) continue;
            const stride = frame.width, pixels = screen.subarray(y * stride + x);
            for (let at = 0; at < height * stride; at += stride) pixels.fill(0, at, at + width);
            const left = frame.left + x, top = frame.top + y;
            const part = { ...frame, left, top, width, height, stride };
            if (shrink >= 0) this.drawOverview(pixels, part, shrink);
            else this.drawCells(pixels, part);
        }
        this.drawn = frame;
        this.context.putImageData(this.image, 0, 0);
    }

    // Moves what the last frame shares with this one into place, and gives the rectangles left.
    scroll(screen, frame) {
        const { drawn } = this, { width, height } = frame;
        const alike = ["width", "height", "cellWidth"].every(key => drawn?.[key] === frame[key]);
        const right = alike ? frame.left - drawn.left : width;
        const down = alike ? frame.top - drawn.top : height;
        if (Math.abs(right) >= width || Math.abs(down) >= height) return [[0, 0, width, height]];
        const shift = down * width + right;
        screen.copyWithin(Math.max(-shift, 0), Math.max(shift, 0));
        return [
            [right > 0 ? width - right : 0, 0, Math.abs(right), height],
            [0, down > 0 ? height - down : 0, width, Math.abs(down)],
        ];
    }

    sample(frame, cells, across, down) {
        const { left, top, width, height, cellWidth, cellHeight } = frame;
        return [
            sampleAxis(left, width, cellWidth * cells, cellWidth * this.world.width, across),
            sampleAxis(top, height, cellHeight * cells, cellHeight * this.world.height, down),
        ];
    }

    drawCells(screen, frame) {
        const { levels } = this.painter;
        const wanted = Math.round(Math.log2(this.world.tileWidth / frame.cellWidth));
        const level = Math.min(Math.max(wanted, 0), levels.length - 1);
        const { width, height } = levels[level];
        const [columns, rows] = this.sample(frame, 1, width, height);
        const sources = new Int32Array(columns.count);
        for (let i = 0; i < rows.count && columns.count; i++) {
            if (rows.blocks[i] !== rows.blocks[i - 1])
                this.findSources(rows.blocks[i], columns, level, sources);
            const at = (rows.first + i) * frame.stride + columns.first;
            gather(screen, at, this.store, rows.parts[i] * width, sources);
        }
    }

    // Paints what a row of cells lacks, and notes where each screen column finds its pixels.
    findSources(y, { blocks, parts, count }, level, sources) {
        const { world, painter } = this, { area } = painter.levels[level];
        if (this.used + (blocks[count - 1] - blocks[0] + 1) * area > STORE_PIXELS) {
            this.places = [];
            this.used = 1;
        }
        const places = this.places[level] ??= new Int32Array(world.lookCount);
        for (let x = blocks[0], i = 0; i < count; x++) {
            const look = world.lookAt(x, y);
            if (!places[look]) {
                painter.paint(look, level, this.switches, this.store, this.used);
                places[look] = this.used;
                this.used += area;
            }
            for (const place = places[look]; i < count && blocks[i] === x; i++)
                sources[i] = place + parts[i];
        }
    }

    drawOverview(screen, frame, shrink) {
        const { pixels, width, palette } = this.overview(shrink);
        const [columns, rows] = this.sample(frame, 2 ** shrink, 1, 1);
        for (let i = 0; i < rows.count; i++) {
            const at = (rows.first + i) * frame.stride + columns.first;
            const offset = rows.blocks[i] * width;
            if (palette) gatherLooks(screen, at, pixels, offset, columns.blocks, palette);
            else gather(screen, at, pixels, offset, columns.blocks);
        }
    }

    // The whole map at one pixel to a cell, halved `shrink` times.
    overview(shrink) {
        if (this.overviews[shrink]) return this.overviews[shrink];
        const { world, painter } = this;
        if (!shrink) {
            const palette = new Int32Array(world.lookCount);
            for (let look = 0; look < palette.length; look++)
                painter.paint(look, painter.levels.length - 1, this.switches, palette, look);
            const { cells, width, height } = world;
            return this.overviews[0] = { pixels: cells, width, height, palette };
        }
        const { pixels, width, height, palette } = this.overview(shrink - 1);
        return this.overviews[shrink] = {
            pixels: halve(pixels, width, height, palette),
            width: width + 1 >> 1,
            height: height + 1 >> 1,
        };
    }
}
