// Draws lines and lettering over the terrain, at the same size at any zoom. What would be too
// dense to read is left out, which also bounds a frame's cost.
"use strict";

const KIND_COLORS = new Map([
    ["start", "#5be37d"], ["trigger", "#c58cff"], ["spawn", "#ff6b5e"], ["item", "#ffd84d"],
]);
const SEVERITY_COLORS = { error: "#ff4d40", warning: "#ffc233" };
const LABEL_SIZE = 14;
const LABEL_REACH = 300; // how far off the screen a label's object is still looked for

// Finds the things, each with an x and a y, in a part of the map.
class Places {
    constructor(things) {
        this.things = things;
        this.grids = [];
    }

    // Rows of squares, each 2^level cells wide, with the things in them.
    grid(level) {
        if (this.grids[level]) return this.grids[level];
        const rows = new Map();
        for (const thing of this.things) {
            const x = thing.x >> level, y = thing.y >> level;
            if (!rows.has(y)) rows.set(y, new Map());
            if (!rows.get(y).has(x)) rows.get(y).set(x, []);
            rows.get(y).get(x).push(thing);
        }
        return this.grids[level] = rows;
    }

    at(x, y) {
        return this.grid(0).get(y)?.get(x) ?? [];
    }

    // Visits one thing in each square of about `spacing` screen pixels.
    eachVisible(frame, spacing, margin, visit) {
        const cell = Math.min(frame.cellWidth, frame.cellHeight);
        const level = Math.max(Math.ceil(Math.log2(spacing * frame.density / cell)), 0);
        const { left, top, right, bottom } = visibleCells(frame, margin * frame.density);
        const rows = this.grid(level);
        for (let y = top >> level; y <= bottom >> level; y++) {
            const row = rows.get(y);
            for (let x = left >> level; row && x <= right >> level; x++)
                if (row.has(x)) visit(row.get(x)[0]);
        }
    }
}

function visibleCells(frame, margin) {
    return {
        left: Math.floor((frame.left - margin) / frame.cellWidth),
        top: Math.floor((frame.top - margin) / frame.cellHeight),
        right: Math.floor((frame.left + frame.width + margin) / frame.cellWidth),
        bottom: Math.floor((frame.top + frame.height + margin) / frame.cellHeight),
    };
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
    constructor(world, canvas, switches) {
        this.world = world;
        this.context = canvas.getContext("2d");
        this.switches = switches;
        this.objects = new Places(world.objects);
        const named = world.objects.filter(object => object.name);
        this.labels = new Places(named.sort((a, b) => (b.kind === "label") - (a.kind === "label")));
        this.findings = new Places((world.findings ?? []).flatMap(
            ({ severity, cells }) => cells.map(cell => ({ ...cell, severity }))));
        this.selected = null; // an object, or a finding's cell
    }

    draw(frame) {
        const { context } = this, { shown } = this.switches;
        this.frame = frame;
        context.clearRect(0, 0, frame.width, frame.height);
        context.lineJoin = "round";
        context.textAlign = "center";
        const cell = Math.min(frame.cellWidth, frame.cellHeight) / frame.density;
        if (shown.has("grid") && cell >= 4) this.drawGrid();
        if (shown.has("codes") || shown.has("heights")) this.drawNumbers(cell);
        if (shown.has("objects"))
            this.objects.eachVisible(frame, 12, 8, object => this.drawMarker(object));
        if (shown.has("findings")) {
            this.findings.eachVisible(frame, 6, 8,
                found => this.drawBox(found, SEVERITY_COLORS[found.severity] ?? "#fff", 6));
        }
        if (this.selected) this.drawBox(this.selected, "#fff", 18);
        this.drawLabels();
    }

    screenX(x) {
        return Math.round(x * this.frame.cellWidth - this.frame.left);
    }

    screenY(y) {
        return Math.round(y * this.frame.cellHeight - this.frame.top);
    }

    cellsOnMap() {
        const { left, top, right, bottom } = visibleCells(this.frame, 0);
        return {
            left: Math.max(left, 0),
            top: Math.max(top, 0),
            right: Math.min(right + 1, this.world.width),
            bottom: Math.min(bottom + 1, this.world.height),
        };
    }

    drawGrid() {
        const { context } = this, { left, top, right, bottom } = this.cellsOnMap();
        const x0 = this.screenX(left), y0 = this.screenY(top);
        context.fillStyle = "#0005";
        for (let x = left; x < right; x++)
            context.fillRect(this.screenX(x), y0, 1, this.screenY(bottom) - y0);
        for (let y = top; y < bottom; y++)
            context.fillRect(x0, this.screenY(y), this.screenX(right) - x0, 1);
    }

    drawNumbers(cell) {
        const { world, frame } = this, { shown, hidden } = this.switches;
        if (cell < 24) return;
        const { left, top, right, bottom } = this.cellsOnMap();
        const size = 10 * frame.density, room = Math.floor(frame.cellHeight / size);
        this.context.font = `${size}px system-ui, sans-serif`;
        for (let y = top; y < bottom; y++) {
            for (let x = left; x < right; x++) {
                const look = world.lookAt(x, y), lines = [];
                if (shown.has("heights")) lines.push([world.tile(look, 0)?.height ?? 0, "#ffe680"]);
                for (let layer = 0; shown.has("codes") && layer < world.layers.length; layer++) {
                    if (world.code(look, layer) && !hidden.has(layer))
                        lines.push([world.code(look, layer), layer ? "#9fe8ff" : "#fff"]);
                }
                lines.slice(0, room).forEach(([number, color], line) => this.drawText(
                    number, this.screenX(x + 0.5), this.screenY(y) + size * (line + 1), color));
            }
        }
    }

    drawText(text, x, y, fill) {
        const { context } = this;
        context.lineWidth = 3 * this.frame.density;
        context.strokeStyle = "#000";
        context.strokeText(text, x, y);
        context.fillStyle = fill;
        context.fillText(text, x, y);
    }

    drawMarker({ x, y, kind }) {
        const { context } = this, { density } = this.frame;
        context.beginPath();
        context.arc(this.screenX(x + 0.5), this.screenY(y + 0.5), 4.5 * density, 0, 2 * Math.PI);
        context.fillStyle = KIND_COLORS.get(kind) ?? "#fff";
        context.fill();
        context.lineWidth = 1.5 * density;
        context.strokeStyle = "#000";
        context.stroke();
    }

    drawBox({ x, y }, color, leastSize) {
        const { context } = this, { density, cellWidth, cellHeight } = this.frame;
        const width = Math.max(cellWidth, leastSize * density);
        const height = Math.max(cellHeight, leastSize * density);
        const left = this.screenX(x + 0.5) - width / 2, top = this.screenY(y + 0.5) - height / 2;
        for (const [style, thickness] of [["#000", 4], [color, 2]]) {
            context.strokeStyle = style;
            context.lineWidth = thickness * density;
            context.strokeRect(left, top, width, height);
        }
    }

    drawLabels() {
        const { context, frame } = this, size = LABEL_SIZE * frame.density;
        context.font = `600 ${size}px system-ui, sans-serif`;
        const lines = new Map(); // the labels drawn so far, by their line of the screen
        const drawIfClear = object => {
            object.labelEms ??= context.measureText(object.name).width / size;
            const x = this.screenX(object.x + 0.5), half = (object.labelEms + 0.3) * size / 2;
            const y = Math.min(this.screenY(object.y), this.screenY(object.y + 0.5) - size / 2) -
                size / 3;
            if (x < -half || x > frame.width + half || y < -size || y > frame.height + size) return;
            const line = Math.floor(y / size);
            const touches = other =>
                Math.abs(other.x - x) < other.half + half && Math.abs(other.y - y) < size;
            if ([-1, 0, 1].some(step => lines.get(line + step)?.some(touches))) return;
            lines.set(line, [...lines.get(line) ?? [], { x, y, half }]);
            const fill = context.createLinearGradient(0, y - size * 0.75, 0, y);
            labelColors(object, this.world.labelColors).forEach(
                (color, end) => fill.addColorStop(end, color));
            this.drawText(object.name, x, y, fill);
        };
        if (this.selected?.name) drawIfClear(this.selected);
        if (this.switches.shown.has("labels"))
            this.labels.eachVisible(frame, 28, LABEL_REACH, drawIfClear);
    }
}
