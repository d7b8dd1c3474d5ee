// A map's cells: where they lie in the picture, and what they hold. Their geometry comes as data:
// an outline, and the boxes of three by three cells, after two of which it repeats.
"use strict";

const SIDES = { top: 1, bottom: 2, left: 4, right: 8 };
const ALL_SIDES = 15;
const MOST_PATTERN_SIDE = 1024;

// A box is [left, top, right, bottom], and a polygon a list of [x, y].
function boxAround(polygon) {
    const box = [Infinity, Infinity, -Infinity, -Infinity];
    for (const point of polygon) {
        for (const i of [0, 1]) {
            box[i] = Math.min(box[i], point[i]);
            box[i + 2] = Math.max(box[i + 2], point[i]);
        }
    }
    return box;
}

function cornersOf([left, top, right, bottom]) {
    return [[left, top], [right, top], [right, bottom], [left, bottom]];
}

function middleOf([left, top, right, bottom]) {
    return { x: (left + right) / 2, y: (top + bottom) / 2 };
}

function boxesMeet(a, b) {
    return a[0] < b[2] && b[0] < a[2] && a[1] < b[3] && b[1] < a[3];
}

function encloses(polygon, x, y) {
    let inside = false;
    for (let i = 0, j = polygon.length - 1; i < polygon.length; j = i++) {
        const a = polygon[i], b = polygon[j];
        if (a[1] > y !== b[1] > y && x < a[0] + (y - a[1]) * (b[0] - a[0]) / (b[1] - a[1]))
            inside = !inside;
    }
    return inside;
}

function convexHull(points) {
    const turn = (a, b, c) => (b[0] - a[0]) * (c[1] - a[1]) - (b[1] - a[1]) * (c[0] - a[0]);
    const half = sorted => sorted.reduce((hull, point) => {
        while (hull.length > 1 && turn(hull.at(-2), hull.at(-1), point) <= 0) hull.pop();
        return [...hull, point];
    }, []).slice(1);
    points.sort((a, b) => a[0] - b[0] || a[1] - b[1]);
    return [...half(points), ...half(points.reverse())];
}

// A cell, or a rectangle of them, which may leave its map.
class Area {
    constructor(map, x, y, width = 1, height = 1) {
        Object.assign(this, { map, x, y, width, height });
    }

    isCell() {
        return this.width * this.height === 1;
    }

    isOnMap() {
        const { map, x, y } = this;
        return x < map.width && y < map.height && x + this.width > 0 && y + this.height > 0;
    }

    // Whether this cell hides those of the maps under it.
    isFilled() {
        return this.isOnMap() && this.map.filled?.[this.map.sortAt(this.x, this.y)];
    }

    // The map that hides its middle, if there is one.
    get cover() {
        const { map } = this, shown = map.overlaps ? map.shownAt(middleOf(this.box)) : map;
        return shown !== map && map.pile.indexOf(shown) > map.pile.indexOf(map) ? shown : null;
    }

    holds({ map, x, y }) {
        return map === this.map && x >= this.x && y >= this.y && x < this.x + this.width &&
            y < this.y + this.height;
    }

    // Beside the corner cells, their neighbours may be staggered further out.
    get outline() {
        if (this.isCell()) return this.map.outlineOf(this.x, this.y);
        const ends = (first, count) => [first, first + (count > 1), first + count - 1];
        return this.hull ??= convexHull(ends(this.x, this.width).flatMap(
            x => ends(this.y, this.height).flatMap(y => this.map.outlineOf(x, y))));
    }

    get box() {
        return this.knownBox ??= boxAround(this.outline);
    }

    toString() {
        return `${this.x},${this.y}${this.isCell() ? "" : `, ${this.width} × ${this.height}`}`;
    }
}

class Grid {
    constructor(scene, facts, { cells, tints }) {
        Object.assign(this, facts, { scene });
        const [first] = this.boxes, step = box => ({ x: box[0] - first[0], y: box[1] - first[1] });
        this.cellWidth = first[2] - first[0];
        this.cellHeight = first[3] - first[1];
        this.twoAcross = step(this.boxes[2]);
        this.twoDown = step(this.boxes[6]);
        this.isSquare = this.outline[0][1] === 0;
        this.whole = new Area(this, 0, 0, this.width, this.height);
        // Cells that hold the same share a sort: their open sides, then a value for each layer.
        this.cells = cells.grid(this.width * this.height);
        this.sortCount = cells.next();
        this.sorts = cells.list(this.sortCount * (1 + this.layers.length));
        if (this.tinted) this.readTint(tints);
        this.layers.forEach((layer, i) => { layer.title = layer.name || `layer ${i + 1}`; });
        for (const object of this.objects) {
            object.cell = new Area(this, object.x, object.y);
            object.middle = this.middle(object.x, object.y);
            if (object.outline) object.box = boxAround(object.outline);
        }
    }

    readTint(source) {
        const bytes = source.bytes.subarray(source.at, source.at += 4 * this.cells.length);
        for (let i = 4; i < bytes.length; i++) bytes[i] += bytes[i - 4];
        this.tint = new Int32Array(bytes.buffer, bytes.byteOffset, this.cells.length);
    }

    sortAt(x, y) {
        return this.cells[y * this.width + x];
    }

    // The sides through which a cell can be entered.
    sides(sort) {
        return this.sorts[sort * (1 + this.layers.length)];
    }

    // {code, name, …}, or undefined for an empty cell.
    tile(sort, layer) {
        return this.layers[layer].tiles[this.sorts[sort * (1 + this.layers.length) + 1 + layer]];
    }

    // The stamps on a cell, from the bottom up, as facts.c wrote them.
    stampsAt({ stamps, tiles }, x, y) {
        const found = [];
        for (let i = 0, first = 0; i < stamps.length; i += 2) {
            first += stamps[i];
            const tile = tiles[stamps[i + 1]];
            const across = x - first % this.width, down = y - Math.floor(first / this.width);
            if (across >= 0 && down >= 0 && across < tile.columns && down < tile.rows)
                found.push(tile);
        }
        return found;
    }

    // Tiled's numbers count within a map, and LDtk's texts in the whole world.
    objectWithId(id) {
        const home = typeof id === "number" ? this : this.scene;
        return (home.byId ??= new Map(home.objects.map(object => [object.id, object]))).get(id);
    }

    // Notes which sorts show anything while these layers are on.
    findFilled(layers) {
        this.filled = new Uint8Array(this.sortCount).map((_, sort) =>
            this.hasBackdrop || layers.some(layer => this.tile(sort, layer)));
    }

    // The maps that it lies on or under, and itself, from the bottom up.
    get pile() {
        return this.knownPile ??= !this.overlaps ? [this] :
            this.scene.stack.filter(map => boxesMeet(map.whole.box, this.whole.box));
    }

    // The map that the picture shows at a point of this one.
    shownAt(point) {
        return this.pile.findLast(map => map.cellAt(point).isFilled()) ?? this;
    }

    showsCell(x, y) {
        return !this.overlaps || this.shownAt(this.middle(x, y)) === this;
    }

    corner(x, y) {
        const { twoAcross, twoDown } = this, box = this.boxes[(x & 1) + 3 * (y & 1)];
        const across = Math.floor(x / 2), down = Math.floor(y / 2);
        return {
            x: box[0] + across * twoAcross.x + down * twoDown.x,
            y: box[1] + across * twoAcross.y + down * twoDown.y,
        };
    }

    middle(x, y) {
        const corner = this.corner(x, y);
        return { x: corner.x + this.cellWidth / 2, y: corner.y + this.cellHeight / 2 };
    }

    outlineOf(x, y) {
        const corner = this.corner(x, y);
        return this.outline.map(point => [corner.x + point[0], corner.y + point[1]]);
    }

    // The cell under a point of the picture, give or take one.
    estimate(x, y) {
        const { twoAcross: a, twoDown: b } = this, origin = this.middle(0, 0);
        const area = (a.x * b.y - a.y * b.x) / 2, right = x - origin.x, down = y - origin.y;
        return [(right * b.y - down * b.x) / area, (down * a.x - right * a.y) / area].map(
            along => Math.floor(along + 0.5));
    }

    cellAt(point) {
        const [nearX, nearY] = this.estimate(point.x, point.y);
        for (let i = 4; i < 4 + 9; i++) {
            const x = nearX + i % 3 - 1, y = nearY + Math.floor(i % 9 / 3) - 1;
            const corner = this.corner(x, y);
            if (encloses(this.outline, point.x - corner.x, point.y - corner.y))
                return new Area(this, x, y);
        }
        return new Area(this, nearX, nearY);
    }

    // Calls visit(x, y, corner) for each cell that may show in a box of the picture.
    eachWithin(box, visit) {
        if (!boxesMeet(box, this.whole.box)) return;
        const corners = cornersOf(box).map(at => this.estimate(...at));
        const [left, top, right, bottom] = boxAround(corners);
        for (let y = Math.max(top - 1, 0); y <= Math.min(bottom + 1, this.height - 1); y++) {
            for (let x = Math.max(left - 1, 0); x <= Math.min(right + 1, this.width - 1); x++) {
                const corner = this.corner(x, y);
                if (corner.x < box[2] && corner.x + this.cellWidth > box[0] &&
                    corner.y < box[3] && corner.y + this.cellHeight > box[1]) visit(x, y, corner);
            }
        }
    }

    // An upright rectangle after which the cells repeat, and the cell under each point of it.
    makePattern() {
        const { twoAcross, twoDown } = this;
        const slanted = twoAcross.y !== 0, origin = this.corner(0, 0);
        const axis = (start, period, x, y) =>
            ({ start, period, x, y, points: Math.min(period, MOST_PATTERN_SIDE) });
        const across = axis(origin.x, twoAcross.x - twoDown.x, 2, slanted ? -2 : 0);
        const down = axis(origin.y, twoAcross.y + twoDown.y, slanted ? 2 : 0, 2);
        const at = ({ start, period, points }, i) => start + (i + 0.5) * period / points;
        const xs = new Int8Array(across.points * down.points), ys = new Int8Array(xs.length);
        for (let i = 0; i < xs.length; i++) {
            const x = at(across, i % across.points), y = at(down, Math.floor(i / across.points));
            ({ x: xs[i], y: ys[i] } = this.cellAt({ x, y }));
        }
        return { across, down, xs, ys };
    }

    // Calls visit(at, cells) for each row of a frame's pixels that meets the map: where it starts,
    // and the index of each pixel's cell, or -1.
    eachRowOfPixels(frame, visit) {
        const { across, down, xs, ys } = this.pattern ??= this.makePattern();
        const { width, height } = this, { box } = this.whole;
        const sample = (axis, origin, pixels, scale, from, to) => {
            const first = clamp(Math.floor(from * scale - origin), 0, pixels);
            const count = clamp(Math.ceil(to * scale - origin), first, pixels) - first;
            const [x, y, points] = [0, 0, 0].map(() => new Int32Array(count));
            for (let i = 0; i < count; i++) {
                const place = (origin + first + i + 0.5) / scale - axis.start;
                const point = Math.floor(place * (axis.points / axis.period));
                const repeats = Math.floor(point / axis.points);
                x[i] = repeats * axis.x;
                y[i] = repeats * axis.y;
                points[i] = point - repeats * axis.points;
            }
            return { first, count, x, y, points };
        };
        const columns = sample(across, frame.left, frame.width, frame.scaleX, box[0], box[2]);
        const rows = sample(down, frame.top, frame.height, frame.scaleY, box[1], box[3]);
        const cells = new Int32Array(columns.count), { x: xOf, y: yOf, points } = columns;
        for (let row = 0; row < rows.count && cells.length; row++) {
            const line = rows.points[row] * across.points, rowX = rows.x[row], rowY = rows.y[row];
            for (let i = 0; i < cells.length; i++) {
                const x = xs[line + points[i]] + xOf[i] + rowX;
                const y = ys[line + points[i]] + yOf[i] + rowY;
                cells[i] = x >= 0 && y >= 0 && x < width && y < height ? y * width + x : -1;
            }
            visit((rows.first + row) * frame.stride + columns.first, cells);
        }
    }
}
