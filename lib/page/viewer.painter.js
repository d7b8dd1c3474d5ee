// Lays the pieces of a look over each other, at the natural size (level 0) or halved `level` times.
// A pixel is one number, red lowest.
"use strict";

// Straight alpha in integers, as tl-render does it. If the two lie `apart`, each fills a part of
// the pixel that the other leaves clear, as far as there is room.
function blend(under, over, apart = false) {
    const alpha = over >>> 24;
    if (alpha === 255) return over;
    if (alpha === 0) return under;
    const above = alpha * 255;
    const below = apart ? Math.min(under >>> 24, 255 - alpha) * 255 :
        (under >>> 24) * (255 - alpha);
    const total = above + below;
    let result = (total + 127) / 255 << 24;
    for (let shift = 0; shift < 24; shift += 8) {
        const sum = (over >> shift & 255) * above + (under >> shift & 255) * below;
        result |= (sum + (total >> 1)) / total << shift;
    }
    return result;
}

// Averages each 2 by 2 pixels, weighted by alpha. With a palette, `pixels` are numbers in it.
function halve(pixels, width, height, palette, half) {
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

class Painter {
    constructor(scene) {
        this.scene = scene;
        this.levels = [];
        let width = scene.blockWidth, height = scene.blockHeight;
        for (let start = 0; ; width = width + 1 >> 1, height = height + 1 >> 1) {
            this.levels.push({ width, height, area: width * height, start });
            if (this.levels.length > 1) start += width * height;
            if (width * height === 1) break;
        }
        this.block = new Int32Array(this.levels[0].area);
        this.halved = []; // by piece
        this.shown = Int32Array.from(scene.pieces.keys()); // by piece: its frame at this time
        this.isOn = []; // by toggle
        this.chain = [];
        this.findAnimations();
    }

    findAnimations() {
        const { scene } = this, starts = new Set();
        this.moves = new Uint8Array(scene.lookCount);
        for (let look = 1; look < scene.lookCount; look++) {
            const piece = scene.topPiece(look);
            const moves = piece >= 0 && scene.pieces[piece].next !== piece;
            if (moves) starts.add(piece);
            this.moves[look] = moves || this.moves[scene.under(look)];
        }
        this.animations = [...starts].map(first => {
            let loop = 0, piece = first;
            do {
                loop += scene.pieces[piece].milliseconds || Infinity;
                piece = scene.pieces[piece].next;
            } while (piece !== first);
            return { first, loop };
        });
    }

    // A frame shows to the very end of its time, and one of no time for ever. Tells whether any
    // has changed, and how long it is until the next does.
    setTime(time) {
        const { pieces } = this.scene;
        let changed = false, wait = Infinity;
        for (const { first, loop } of this.animations) {
            let piece = first, rest = time && (time - 1) % loop + 1;
            for (; rest > (pieces[piece].milliseconds || Infinity); piece = pieces[piece].next)
                rest -= pieces[piece].milliseconds;
            wait = Math.min(wait, (pieces[piece].milliseconds || Infinity) - rest + 1);
            changed ||= this.shown[first] !== piece;
            this.shown[first] = piece;
        }
        return { changed, wait };
    }

    layNatural({ x, y, width, height, first, stride }, to, at) {
        const { pixels, blockWidth } = this.scene;
        for (let row = 0; row < height; row++) {
            const from = first + row * stride, start = at + (y + row) * blockWidth + x;
            for (let i = 0; i < width; i++) to[start + i] = blend(to[start + i], pixels[from + i]);
        }
    }

    // A piece in its block at every smaller level. What is clear in these is mostly what lay beside
    // a solid piece, where others fit in: so diamonds that meet leave no seam.
    halvePiece(piece) {
        const { block, levels } = this, pixels = new Int32Array(levels.at(-1).start + 1);
        this.layNatural(piece, block.fill(0), 0);
        let solid = 0, soft = 0;
        for (let i = 0; i < block.length; i++) {
            if (block[i] >>> 24 === 255) solid++;
            else if (block[i] >>> 24) soft++;
        }
        for (let level = 1, from = block; level < levels.length; level++) {
            const { width, height } = levels[level - 1];
            from = halve(from, width, height, null, pixels.subarray(levels[level].start));
        }
        return { pixels, apart: solid > 4 * soft };
    }

    // Fills `chain` with a look's pieces from the top down, those of a raised map first.
    findChain(look) {
        const { scene, chain } = this;
        for (let divided = 0; look; look = scene.under(look)) {
            const piece = scene.topPiece(look);
            if (piece >= 0) {
                chain.push(this.shown[piece]);
                continue;
            }
            if (scene.mapOfDivider(look) === scene.top) chain.unshift(...chain.splice(divided));
            divided = chain.length;
        }
    }

    paint(look, level, background, to, at) {
        const { scene, chain } = this, { area, start } = this.levels[level];
        to.fill(0, at, at + area);
        this.findChain(look);
        while (chain.length) {
            const number = chain.pop(), piece = scene.pieces[number];
            if (!this.isOn[piece.toggle]) continue;
            if (!level) {
                this.layNatural(piece, to, at);
                continue;
            }
            const { pixels, apart } = this.halved[number] ??= this.halvePiece(piece);
            for (let i = 0; i < area; i++) to[at + i] = blend(to[at + i], pixels[start + i], apart);
        }
        if (background) for (let i = at; i < at + area; i++) to[i] = blend(background, to[i]);
    }
}
