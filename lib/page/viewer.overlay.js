// Draws lines and lettering over the terrain, at the same size at any zoom. What would be too
// dense to read is left out, which also bounds a frame's cost.
"use strict";

const KIND_COLORS = new Map([
    ["start", "#5be37d"], ["trigger", "#c58cff"], ["spawn", "#ff6b5e"], ["item", "#ffd84d"],
]);
const TONE_COLORS = { error: "#ff4d40", warning: "#ffc233", change: "#ff5ce1" };
const MARK_REACH = 7; // how far from a dot's middle a click still means its object
const PINNED_SIZE = 18; // the least, of the frame around what is pinned
const MAP_NAME_SIZE = 12;
const LABEL_SIZE = 14;
const LABEL_REACH = 300; // how far off the screen a label's object is still looked for

// The smaller side of a cell on the screen, below which an overlay is not drawn.
function leastCellSize(overlay, map) {
    return { grid: map.isSquare ? 4 : 10, codes: 24, heights: 24 }[overlay] ?? 0;
}

function cellSize(map, frame) {
    return Math.min(map.cellWidth * frame.scaleX, map.cellHeight * frame.scaleY) / frame.density;
}

// Otherwise a cell with a closed side gets a faint wash.
function showsSides(map, frame) {
    return map.isSquare && cellSize(map, frame) >= 10;
}

// The box of the picture that is on the screen, or within `margin` of it.
function visibleBox({ left, top, width, height, scaleX, scaleY, density }, margin = 0) {
    margin *= density;
    return [(left - margin) / scaleX, (top - margin) / scaleY,
        (left + width + margin) / scaleX, (top + height + margin) / scaleY];
}

function onScreen(frame, x, y) {
    return [Math.round(x * frame.scaleX - frame.left), Math.round(y * frame.scaleY - frame.top)];
}

// Finds the objects in a part of the picture.
class Places {
    constructor(objects) {
        this.objects = objects;
        this.grids = new Map();
    }

    // Rows of squares, each with the first object in it.
    grid(side) {
        if (this.grids.has(side)) return this.grids.get(side);
        const rows = new Map();
        for (const object of this.objects) {
            const x = Math.floor(object.middle.x / side), y = Math.floor(object.middle.y / side);
            if (!rows.has(y)) rows.set(y, new Map());
            if (!rows.get(y).has(x)) rows.get(y).set(x, object);
        }
        return this.grids.set(side, rows).get(side);
    }

    // Visits one object in each square of about `spacing` screen pixels.
    eachVisible(frame, spacing, margin, visit) {
        const side = 2 ** Math.max(Math.ceil(Math.log2(spacing * frame.density / frame.scaleX)), 0);
        const [left, top, right, bottom] =
            visibleBox(frame, margin).map(at => Math.floor(at / side));
        const rows = this.grid(side);
        for (let y = top; y <= bottom; y++) {
            const row = rows.get(y);
            for (let x = left; row && x <= right; x++) if (row.has(x)) visit(row.get(x));
        }
    }
}

// An object's own colours win over the usual ones, and its top colour alone fills the label.
function labelColors({ properties }, usual) {
    const [top, bottom] = ["top_color", "bottom_color"].map(key => {
        const text = properties.find(([name]) => name === key)?.[1];
        return /^(#?([0-9a-f]{3}|[0-9a-f]{6}|[0-9a-f]{8})|black|white)$/i.test(text) ?
            String(text).replace(/^#?(?=[0-9a-f]+$)/i, "#") : null;
    });
    return [top ?? usual[0], bottom ?? top ?? usual[1]];
}

class Overlay {
    constructor(viewer, scene) {
        this.viewer = viewer;
        this.scene = scene;
        this.context = viewer.canvas.getContext("2d");
        this.marks = []; // the dots and framed cells that are drawn: {area, object, reach}
    }

    // Call at the start, and when a switch or the raised map has changed.
    forget() {
        const covered = new Set(this.scene.objects.filter(object => object.cell.cover));
        const shown = this.scene.objects.filter(object => !covered.has(object));
        this.objects = new Places(shown);
        this.coveredObjects = new Places([...covered]);
        this.shapes = shown.filter(object => object.outline);
        const named = shown.filter(object => object.name);
        this.labels = new Places(named.sort((a, b) => (b.kind === "label") - (a.kind === "label")));
    }

    // The nearest mark that reaches a point of the picture. Of two in one place, the later drawn.
    markAt({ x, y }) {
        let best = null, least = Infinity;
        for (const mark of this.marks) {
            const middle = middleOf(mark.area.box);
            const distance = Math.hypot(middle.x - x, middle.y - y);
            if (distance <= Math.min(mark.reach, least)) [best, least] = [mark, distance];
        }
        return best;
    }

    addMark(area, object, leastReach = 0) {
        const reach = Math.max(MARK_REACH * this.frame.density / this.frame.scaleX, leastReach);
        this.marks.push({ area, object, reach });
    }

    draw(frame) {
        const { context } = this, { switches: { shown }, card } = this.viewer;
        this.frame = frame;
        this.marks = [];
        context.clearRect(0, 0, frame.width, frame.height);
        context.lineJoin = "round";
        context.textAlign = "center";
        for (const map of this.scene.maps) {
            const size = cellSize(map, frame);
            const shows = name => shown.has(name) && size >= leastCellSize(name, map);
            if (shows("grid")) this.drawUncovered(map, () => this.drawGrid(map));
            if (shown.has("collision") && showsSides(map, frame)) this.drawClosedSides(map);
            if (shows("codes") || shows("heights")) this.drawNumbers(map);
        }
        if (shown.has("objects")) {
            this.drawShapes();
            this.coveredObjects.eachVisible(frame, 12, 8, object => this.drawDot(object, true));
            this.objects.eachVisible(frame, 12, 8, object => this.drawDot(object, false));
        }
        if (shown.has("maps")) this.drawMaps();
        for (const tone of ["change", "warning", "error"]) {
            const areas = this.viewer.panel.entries.areas[tone];
            if (shown.has(tone === "change" ? "changes" : "findings"))
                this.drawEntryAreas(areas, TONE_COLORS[tone]);
        }
        const entry = card.pin?.entry;
        if (entry) {
            this.drawEntryAreas(entry.areas, TONE_COLORS[entry.tone]);
            this.drawSpotlight(card.pin.area, TONE_COLORS[entry.tone]);
        } else if (card.area) {
            this.traceAreas([card.area], card.pin ? PINNED_SIZE : 4);
            this.stroke("#fff", 2, 2);
        }
        this.drawLabels();
    }

    // Draws outside of the outlines of the maps that lie on this one.
    drawUncovered(map, draw) {
        const { context, frame } = this;
        if (!boxesMeet(map.whole.box, visibleBox(frame, 2))) return;
        context.save();
        for (const { whole } of map.pile.slice(map.pile.indexOf(map) + 1)) {
            context.beginPath();
            context.rect(0, 0, frame.width, frame.height);
            this.trace(frame, whole.outline);
            context.clip("evenodd");
        }
        draw();
        context.restore();
    }

    trace(frame, polygon, closed = true) {
        polygon.forEach(([x, y], i) =>
            this.context[i ? "lineTo" : "moveTo"](...onScreen(frame, x, y)));
        // closePath takes ever longer as a path grows.
        if (closed) this.context.lineTo(...onScreen(frame, ...polygon[0]));
    }

    stroke(color, width, rim = 0) {
        if (rim) this.stroke("#000", width + rim);
        this.context.strokeStyle = color;
        this.context.lineWidth = width * this.frame.density;
        this.context.stroke();
    }

    drawGrid(map) {
        const { context, frame } = this, visible = visibleBox(frame), { box } = map.whole;
        if (!map.isSquare) {
            context.beginPath();
            const upperHalf = outline => [outline[7], ...outline.slice(0, 4)];
            map.eachWithin(visible, (x, y) =>
                this.trace(frame, upperHalf(map.outlineOf(x, y)), false));
            return this.stroke("#0006", 1 / frame.density);
        }
        const [left, top] = onScreen(frame, box[0], box[1]).map(at => Math.max(at, -1));
        const [right, bottom] = onScreen(frame, box[2], box[3]);
        context.fillStyle = "#0005";
        [map.cellWidth, map.cellHeight].forEach((step, axis) => {
            const skipped = Math.max(Math.floor((visible[axis] - box[axis]) / step), 0);
            const first = box[axis] + skipped * step;
            for (let at = first; at < Math.min(box[axis + 2], visible[axis + 2]); at += step) {
                const [x, y] = onScreen(frame, at, at);
                if (axis) context.fillRect(left, y, Math.min(right, frame.width) - left, 1);
                else context.fillRect(x, top, 1, Math.min(bottom, frame.height) - top);
            }
        });
    }

    drawClosedSides(map) {
        const { context, frame } = this;
        const rim = Math.max(Math.round(cellSize(map, frame) * frame.density / 16), 1);
        context.fillStyle = "#ff3030e0";
        map.eachWithin(visibleBox(frame), (x, y, corner) => {
            const open = map.sides(map.sortAt(x, y));
            if (!open || open === ALL_SIDES || !map.showsCell(x, y)) return;
            const [left, top] = onScreen(frame, corner.x, corner.y);
            const [right, bottom] = onScreen(frame, corner.x + map.cellWidth,
                corner.y + map.cellHeight);
            if (~open & SIDES.top) context.fillRect(left, top, right - left, rim);
            if (~open & SIDES.bottom) context.fillRect(left, bottom - rim, right - left, rim);
            if (~open & SIDES.left) context.fillRect(left, top, rim, bottom - top);
            if (~open & SIDES.right) context.fillRect(right - rim, top, rim, bottom - top);
        });
    }

    drawNumbers(map) {
        const { frame } = this, { switches } = this.viewer, size = 10 * frame.density;
        const room = Math.floor(map.cellHeight * frame.scaleY / size * (map.isSquare ? 1 : 0.7));
        const layers = switches.shown.has("codes") ? switches.layersOn(map) : [];
        const hasHeights = switches.shown.has("heights") && this.viewer.terrain.heights.length;
        this.context.font = `${size}px system-ui, sans-serif`;
        map.eachWithin(visibleBox(frame), (x, y, corner) => {
            if (!map.showsCell(x, y)) return;
            const sort = map.sortAt(x, y);
            const lines = [[hasHeights ? map.tile(sort, 0)?.height ?? 0 : null, "#ffe680"],
                ...layers.map(layer =>
                    [map.tile(sort, layer)?.code || null, layer ? "#9fe8ff" : "#fff"]),
            ].filter(([number]) => number !== null).slice(0, room);
            const [middle, top] = onScreen(frame, corner.x + map.cellWidth / 2, corner.y);
            const skipped = map.isSquare ?
                0 : (map.cellHeight * frame.scaleY - size * lines.length) / 2;
            lines.forEach(([number, color], line) =>
                this.drawText(number, middle, top + skipped + size * (line + 0.95), color));
        });
    }

    drawText(text, x, y, fill) {
        const { context } = this;
        context.lineWidth = 3 * this.frame.density;
        context.strokeStyle = "#000";
        context.strokeText(text, x, y);
        context.fillStyle = fill;
        context.fillText(text, x, y);
    }

    drawShapes() {
        const { frame } = this;
        const visible = visibleBox(frame, 2), least = 10 * frame.density / frame.scaleX;
        for (const { box, outline, closed, kind } of this.shapes) {
            if (!boxesMeet(box, visible) || Math.max(box[2] - box[0], box[3] - box[1]) < least)
                continue;
            this.context.beginPath();
            this.trace(frame, outline, closed);
            this.stroke(KIND_COLORS.get(kind) ?? "#fff", 1.5, 1);
        }
    }

    // An object under another map gets a ring.
    drawDot(object, isCovered) {
        const { context, frame } = this, { middle, kind, cell } = object;
        const color = KIND_COLORS.get(kind) ?? "#fff";
        this.addMark(cell, object);
        context.beginPath();
        context.arc(...onScreen(frame, middle.x, middle.y), 4.5 * frame.density, 0, 2 * Math.PI);
        if (isCovered) return this.stroke(color, 1, 1.5);
        context.fillStyle = color;
        context.fill();
        this.stroke("#000", 1.5);
    }

    // The outline of each map of a world, which is faint under another.
    drawMaps() {
        const { context, frame } = this, visible = visibleBox(frame);
        const maps = this.scene.maps.filter(map => boxesMeet(map.whole.box, visible));
        const outline = (map, color) => {
            context.beginPath();
            this.trace(frame, map.whole.outline);
            this.stroke(color, 1);
        };
        for (const map of maps) {
            if (map.overlaps) outline(map, "#fff3");
            this.drawUncovered(map, () => outline(map, "#fff8"));
        }
        context.font = `600 ${MAP_NAME_SIZE * frame.density}px system-ui, sans-serif`;
        for (const map of maps) this.drawMapName(map);
    }

    // In the first corner where the picture shows the map, if there is room.
    drawMapName(map) {
        const { frame } = this, size = MAP_NAME_SIZE * frame.density, { box } = map.whole;
        const across = (this.context.measureText(map.name).width + size) / 2 / frame.scaleX;
        const down = size / frame.scaleY;
        const corner = cornersOf([box[0] + across, box[1] + down, box[2] - across, box[3] - down])
            .find(([x, y]) => map.shownAt({ x, y }) === map);
        if (!corner || 2 * across >= box[2] - box[0]) return;
        const [x, y] = onScreen(frame, ...corner);
        this.drawText(map.name, x, y + 0.3 * size, "#fff");
    }

    // Those under another map are dashed.
    drawEntryAreas(areas, color) {
        for (const isCovered of this.scene.overlaps ? [true, false] : [false]) {
            const some = this.scene.overlaps ?
                areas.filter(area => Boolean(area.cover) === isCovered) : areas;
            for (const area of this.traceAreas(some, 6)) {
                const { scene, cellWidth, cellHeight } = area.map;
                if (scene === this.scene && area.isCell())
                    this.addMark(area, undefined, Math.min(cellWidth, cellHeight) / 2);
            }
            this.stroke("#000", 4);
            if (isCovered) this.context.setLineDash([4, 2].map(dash => dash * this.frame.density));
            this.stroke(color, 2);
            this.context.setLineDash([]);
        }
    }

    // The current finding or change: a broad frame, and all else in shadow.
    drawSpotlight(area, color) {
        const { context, frame } = this;
        this.traceAreas([area], PINNED_SIZE);
        context.rect(0, 0, frame.width, frame.height);
        context.fillStyle = "#0005";
        context.fill("evenodd");
        this.traceAreas([area], PINNED_SIZE);
        this.stroke(color, 6, 2);
        this.stroke("#fff", 2);
    }

    // Makes a path of the areas on the screen, and gives them. Of those that are smaller than
    // `leastSize`, all that coincide share one square.
    traceAreas(areas, leastSize) {
        const { context } = this, { width, height, density } = this.frame;
        const least = leastSize * density, spacing = least / 2, taken = new Set(), traced = [];
        context.beginPath();
        for (const area of areas) {
            const frame = this.viewer.frames.get(area.map.scene), { box } = area;
            const [left, top] = onScreen(frame, box[0], box[1]);
            const [right, bottom] = onScreen(frame, box[2], box[3]);
            if (right < -least || bottom < -least || left > width + least || top > height + least)
                continue;
            if (Math.max(right - left, bottom - top) >= least) {
                this.trace(frame, area.outline);
                traced.push(area);
                continue;
            }
            const x = (left + right - least) / 2, y = (top + bottom - least) / 2;
            const square = Math.floor(y / spacing) * 65536 + Math.floor(x / spacing);
            if (taken.has(square)) continue;
            context.rect(x, y, least, least);
            taken.add(square);
            traced.push(area);
        }
        return traced;
    }

    drawLabels() {
        const { context, frame, viewer } = this, size = LABEL_SIZE * frame.density;
        context.font = `600 ${size}px system-ui, sans-serif`;
        const lines = new Map(); // the labels drawn so far, by their line of the screen
        const drawIfClear = object => {
            object.labelEms ??= context.measureText(object.name).width / size;
            const half = (object.labelEms + 0.3) * size / 2;
            const [x, middle] = onScreen(frame, object.middle.x, object.middle.y);
            const cellHeight = object.cell.map.cellHeight * frame.scaleY;
            const y = middle - Math.max(cellHeight, size) / 2 - size / 3;
            if (x < -half || x > frame.width + half || y < -size || y > frame.height + size) return;
            const line = Math.floor(y / size);
            const touches = other =>
                Math.abs(other.x - x) < other.half + half && Math.abs(other.y - y) < size;
            if ([-1, 0, 1].some(step => lines.get(line + step)?.some(touches))) return;
            lines.set(line, [...lines.get(line) ?? [], { x, y, half }]);
            const fill = context.createLinearGradient(0, y - size * 0.75, 0, y);
            labelColors(object, viewer.page.start.labelColors).forEach(
                (color, end) => fill.addColorStop(end, color));
            this.drawText(object.name, x, y, fill);
        };
        const chosen = viewer.card.pin?.object;
        if (chosen?.name && chosen.cell.map.scene === this.scene) drawIfClear(chosen);
        if (viewer.switches.shown.has("labels"))
            this.labels.eachVisible(frame, 28, LABEL_REACH, drawIfClear);
    }
}
