// Draws a scene. Each screen pixel is one lookup in a picture of about the screen's resolution, so
// a frame costs the same in a world of any size.
"use strict";

const STORE_PIXELS = 1 << 24;
const BLOCKED_WASH = 0x603030ff;
const PARTLY_CLOSED_WASH = 0x283030ff;

// For each screen pixel along one axis that is on the picture: the block that it is in, and which
// of that block's `texels` it shows.
function sampleAxis(origin, pixels, blockSize, extent, texels) {
    const first = clamp(-origin, 0, pixels);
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

function tintRow(screen, at, cells, tints) {
    for (let i = 0; i < cells.length; i++) {
        if (cells[i] < 0) continue;
        const pixel = screen[at + i], tint = tints[cells[i]];
        screen[at + i] = pixel & 0xff000000 | ((pixel & 255) * (tint & 255) + 127) / 255 |
            ((pixel >> 8 & 255) * (tint >> 8 & 255) + 127) / 255 << 8 |
            ((pixel >> 16 & 255) * (tint >> 16 & 255) + 127) / 255 << 16;
    }
}

function washRow(screen, at, cells, sorts, washes) {
    for (let i = 0; i < cells.length; i++)
        if (cells[i] >= 0) screen[at + i] = blend(screen[at + i], washes[sorts[cells[i]]]);
}

// For maps that overlap, from the top down: the first filled cell gives a pixel its wash, or else
// the first empty one. The row's `claims` are 2 for the one and 1 for the other, and where there is
// a claim, `plain` has the pixel without a wash.
function washRowOver(screen, at, cells, { cells: sorts, filled }, washes, plain, claims) {
    for (let i = 0; i < cells.length; i++) {
        if (cells[i] < 0 || claims[i] === 2) continue;
        const sort = sorts[cells[i]], claim = 1 + filled[sort];
        if (claims[i] === claim) continue;
        if (!claims[i]) plain[i] = screen[at + i];
        screen[at + i] = blend(plain[i], washes[sort]);
        claims[i] = claim;
    }
}

class Terrain {
    constructor(scene, canvas, switches, background) {
        this.scene = scene;
        this.context = canvas.getContext("2d");
        this.switches = switches;
        this.painter = new Painter(scene);
        this.store = new Int32Array(STORE_PIXELS);
        this.background = background;
        const heights = scene.maps.flatMap(
            map => Object.values(map.layers[0]?.tiles ?? {}).map(tile => tile.height));
        this.heights = [...new Set(heights)].filter(Number.isInteger).sort((a, b) => a - b);
    }

    // Call at the start, and when a switch or the raised map has changed.
    forget() {
        const { toggles } = this.scene;
        const isOn = this.painter.isOn = toggles.map(toggle => this.switches.isOn(toggle));
        toggles.forEach(({ parent }, i) => { isOn[i] &&= isOn[parent]; });
        this.drawn = null; // the frame that is in this.image
        this.overviews = [];
        this.washes = [new Map(), new Map()]; // by whether sides have lines, and by map
        this.emptyStore();
    }

    emptyStore() {
        this.places = []; // by level and look: where its picture is in the store; negative if stale
        this.moving = []; // each [level, look] in the store that the next frame makes stale
        this.used = 1;
    }

    // Gives the milliseconds until a frame changes. The overviews stand still.
    setTime(time) {
        const { changed, wait } = this.painter.setTime(time);
        if (changed && this.moving.length) {
            for (const [level, look] of this.moving.splice(0)) this.places[level][look] *= -1;
            this.drawn = null;
        }
        return wait;
    }

    // `frame` gives the screen's size, its top left in its own pixels, and the picture's scale.
    draw(frame) {
        if (this.image?.width !== frame.width || this.image?.height !== frame.height)
            this.image = new ImageData(frame.width, frame.height);
        const screen = new Int32Array(this.image.data.buffer), { scene } = this;
        const block = Math.max(scene.blockWidth * frame.scaleX, scene.blockHeight * frame.scaleY);
        const shrink = Math.round(-Math.log2(block));
        for (const [x, y, width, height] of this.scroll(screen, frame)) {
            if (!width || !height) continue;
            const stride = frame.width, pixels = screen.subarray(y * stride + x);
            for (let at = 0; at < height * stride; at += stride) pixels.fill(0, at, at + width);
            const left = frame.left + x, top = frame.top + y;
            const part = { ...frame, left, top, width, height, stride };
            if (shrink >= 0) this.drawOverview(pixels, part, shrink);
            else this.drawBlocks(pixels, part);
            this.colorCells(pixels, part);
        }
        this.drawn = frame;
        this.context.putImageData(this.image, 0, 0);
    }

    // Moves what the last frame shares with this one into place, and gives the rectangles left.
    scroll(screen, frame) {
        const { drawn } = this, { width, height } = frame;
        const alike = ["width", "height", "scaleX"].every(key => drawn?.[key] === frame[key]);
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

    sample({ left, top, width, height, scaleX, scaleY }, blocks, across, down) {
        const { scene } = this, { blockWidth, blockHeight } = scene;
        return [
            sampleAxis(left, width, blockWidth * scaleX * blocks, scene.width * scaleX, across),
            sampleAxis(top, height, blockHeight * scaleY * blocks, scene.height * scaleY, down),
        ];
    }

    drawBlocks(screen, frame) {
        const { levels } = this.painter;
        const level = clamp(Math.round(-Math.log2(frame.scaleX)), 0, levels.length - 1);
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

    // Paints what a row of blocks lacks, and notes where each screen column finds its pixels.
    findSources(y, { blocks, parts, count }, level, sources) {
        const { scene, painter } = this, { area } = painter.levels[level];
        if (this.used + (blocks[count - 1] - blocks[0] + 1) * area > STORE_PIXELS)
            this.emptyStore();
        const places = this.places[level] ??= new Int32Array(scene.lookCount);
        for (let x = blocks[0], i = 0; i < count; x++) {
            const look = scene.blocks[y * scene.columns + x];
            if (places[look] <= 0) {
                places[look] = -places[look] || (this.used += area) - area;
                painter.paint(look, level, this.background, this.store, places[look]);
                if (painter.moves[look]) this.moving.push([level, look]);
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

    // The whole picture at one pixel to a block, halved `shrink` times.
    overview(shrink) {
        if (this.overviews[shrink]) return this.overviews[shrink];
        const { scene, painter } = this;
        if (!shrink) {
            const palette = new Int32Array(scene.lookCount);
            for (let look = 0; look < palette.length; look++)
                painter.paint(look, painter.levels.length - 1, this.background, palette, look);
            const { blocks, columns, rows } = scene;
            return this.overviews[0] = { pixels: blocks, width: columns, height: rows, palette };
        }
        const from = this.overview(shrink - 1);
        const width = from.width + 1 >> 1, height = from.height + 1 >> 1;
        const pixels = new Int32Array(width * height);
        halve(from.pixels, from.width, from.height, from.palette, pixels);
        return this.overviews[shrink] = { pixels, width, height };
    }

    // What goes by cells and not by blocks: the tint, and the washes of heights and collision.
    colorCells(screen, frame) {
        const { stack, overlaps } = this.scene, { shown } = this.switches;
        for (const map of stack.filter(({ tint }) => tint))
            map.eachRowOfPixels(frame, (at, cells) => tintRow(screen, at, cells, map.tint));
        if (!shown.has("heights") && !shown.has("collision")) return;
        const plain = new Int32Array(overlaps ? frame.width * frame.height : 0);
        const claims = new Uint8Array(plain.length);
        for (const map of [...stack].reverse()) {
            const lined = showsSides(map, frame), known = this.washes[+lined];
            if (!known.has(map)) known.set(map, this.mixWashes(map, lined));
            const washes = known.get(map);
            map.eachRowOfPixels(frame, (at, cells) => {
                if (!map.overlaps) return washRow(screen, at, cells, map.cells, washes);
                const own = Math.floor(at / frame.stride) * frame.width + at % frame.stride;
                washRowOver(screen, at, cells, map, washes, plain.subarray(own),
                    claims.subarray(own));
            });
        }
    }

    mixWashes(map, lined) {
        const { heights } = this, { shown } = this.switches;
        return new Int32Array(map.sortCount).map((_, sort) => {
            const rank = Math.max(heights.indexOf(map.layers[0] && map.tile(sort, 0)?.height), 0);
            const grey = Math.round(255 * rank / Math.max(heights.length - 1, 1));
            const wash = shown.has("heights") && heights.length ? 0xa0 << 24 | grey * 0x010101 : 0;
            const open = shown.has("collision") ? map.sides(sort) : ALL_SIDES;
            return open === ALL_SIDES || open && lined ?
                wash : blend(wash, open ? PARTLY_CLOSED_WASH : BLOCKED_WASH);
        });
    }
}
