// Drives pages that the tools wrote, in headless Chromium and Firefox. `make test-browser` runs it.
"use strict";

const assert = require("node:assert/strict");
const { spawnSync } = require("node:child_process");
const fs = require("node:fs");
const path = require("node:path");
const { before } = require("node:test");
const { folder, run, picture, write, rendered, noise, tiled, inChromium, inBoth } =
    require("./page_tools.js");

const ISLAND = path.resolve(__dirname, "../../samples/island");
const TILESET = ["-t", `${ISLAND}/tileset.ini`];
const PLAIN = ["-t", "plain.ini"];
const BLUE = ["--background", "336699"];
const PHONE = { width: 390, height: 720 };
const LYING_PHONE = { width: 740, height: 340 };
const MARKUP = "</script><b>";
const WHITE = "ffffff", ERROR = "ff4d40", WARNING = "ffc233";

const thing = (kind, name, x, y, properties = {}) => ({ kind, name, x, y, properties });

function finding(file, severity, message, cells, more = {}) {
    const listed = cells.map(([x, y]) => ({ layer: 1, x, y }));
    return { rule: "speck", severity, file, message, count: cells.length, cells: listed, ...more };
}

function middleOf({ left, top, right, bottom }) {
    return [(left + right) / 2, (top + bottom) / 2];
}

function meet(a, b) {
    return a.left < b.right && b.left < a.right && a.top < b.bottom && b.top < a.bottom;
}

function assertNear(got, expected, slack) {
    for (const key of Object.keys(expected)) {
        assert.ok(Math.abs(got[key] - expected[key]) <= slack,
            `${JSON.stringify(got)} is not ${JSON.stringify(expected)}`);
    }
}

// The box around the pixels that differ between two pictures.
function difference(a, b, width) {
    const box = { left: Infinity, top: Infinity, right: 0, bottom: 0 };
    for (let i = 0; i < a.length / 4; i++) {
        if (a.readInt32LE(4 * i) === b.readInt32LE(4 * i)) continue;
        box.left = Math.min(box.left, i % width);
        box.right = Math.max(box.right, i % width + 1);
        box.top = Math.min(box.top, Math.floor(i / width));
        box.bottom = Math.floor(i / width) + 1;
    }
    return box;
}

before(() => {
    for (const [name, size] of [["island", []], ["giant", ["--size", "2500x2500"]]]) {
        run("tl-terrain", `${ISLAND}/painting.png`, TILESET, size, "-o", `${name}.tlm`);
        run("tl-render", `${name}.tlm`, TILESET, "-o", `${name}.html`);
    }
    const names = ["water", "sand", "grass", "rock", "snow", "mud", "ice", "ash", "moss"];
    write("plain.ini", "[TileMap]\nTileWidth=16\nTileHeight=16\n" + names.map((name, i) => {
        picture("noise", `${name}.png`, "16x16", (0x2050c0 + i * 0x170b05).toString(16), i);
        return `[Tile ${name}]\nCode=${i + 1}\nImage=${name}.png\n${i ? "" : "Walk=none\n"}`;
    }).join(""));
    const map = noise(60, 40, [1, 2, 3]);
    map.layers[0].name = MARKUP;
    write("named.json", { ...map, objects: [
        thing("item", "Brass key", 33, 18, { opens: "lighthouse" }),
        thing("label", "Old Lighthouse", 5, 5), thing("label", "Lighthouse", 45, 25),
        thing("item", MARKUP, 9, 20, { [MARKUP]: "<!--" }), thing("label", "Île d’Été", 30, 12),
        ...Array.from({ length: 130 }, (_, i) =>
            thing("spawn", `Bat ${i}`, i % 60, 30 + (i / 60 | 0))),
    ] });
    write("report.json", { findings: [
        finding("named.json", "warning", `${MARKUP} is alone`, [[3, 4], [6, 4], [5, 7]],
            { count: 9 }),
        finding("named.json", "error", "far away", [[500, -70]]),
    ] });
    run("tl-render", "named.json", PLAIN, "--findings", "report.json", "-o", "named.html");
});

// Pixels

inBoth("at 1:1 the canvas is tl-render's crop, whatever the switches", async tab => {
    await tab.open("island.html", "x=26&y=17&z=1");
    const crop = ["island.tlm", ...TILESET, "--region", "1,2,50,30"];
    await tab.assertShows(crop);
    await tab.flip("transitions");
    await tab.assertShows(crop, "--no-transitions");
    await tab.open("island.html", "x=26&y=17&z=1&hide=2");
    await tab.assertShows(crop, "--layers", "1,3-32");
});

inChromium("the options set the first view, and transitions go off with the ground", async tab => {
    const options = ["island.tlm", ...TILESET, "--region", "20,9,25,15", "--scale", 2,
        "--layers", "2,3", ...BLUE];
    run("tl-render", options, "-o", "options.html");
    await tab.open("options.html");
    await tab.assertShows(options);
});

inChromium("noise, with holes and over 65536 looks, is exact under both rules", async tab => {
    write("noise.json", noise(400, 300, [0, 1, 2, 3, 4, 5, 6, 7, 8, 9]));
    for (const rule of ["merged", "clockwise"]) {
        const options = ["noise.json", ...PLAIN, "--transitions", rule, ...BLUE];
        run("tl-render", options, "-o", "noise.html");
        await tab.open("noise.html", "x=375&y=285&z=1");
        assert.ok(await tab.ask(() => window.viewer.scene.lookCount) > 65536);
        await tab.assertShows(options, "--region", "350,270,50,30");
    }
});

inChromium("tiles may be translucent, of odd sizes, not square and tinted", async tab => {
    ["2050c0", "e0d09080", "40a040c0"].forEach((color, i) =>
        picture("noise", `${i + 1}.png`, "25x15", color, i));
    write("odd.ini", "[TileMap]\nTileWidth=25\nTileHeight=15\n" +
        [1, 2, 3].map(code => `[Tile t${code}]\nCode=${code}\nImage=${code}.png\n`).join(""));
    const map = noise(24, 24, [1, 2, 3]);
    const tint = noise(24, 24, [0xffffff, 0x80ff21, 0x0347c9, 0]).layers[0].rows;
    for (const more of [{}, { version: 2, tint }]) {
        write("odd.json", { ...map, ...more });
        await tab.openExactly("odd.json", "-t", "odd.ini", ...BLUE);
    }
});

inBoth("a Tiled map's own art is exact, with 40 layers, objects and a hidden layer", async tab => {
    const tile = (id, x, y, more) => ({ id, gid: 5, x, y, width: 40, height: 37, ...more });
    write("art.tmj", tiled([
        { gids: [1, 2, 3, 4, 0x80000001] },
        { gids: [0, 0, 0, 5, 0x60000006], offsetx: 7, offsety: -5, opacity: 0.8 },
        { type: "imagelayer", image: "large.png", offsetx: 200, offsety: 30 },
        { type: "objectgroup", objects: [tile(1, 33, 90), tile(2, 150, 100, { rotation: 30 }),
            tile(3, -200, 200, { width: 700, height: 60 })] },
        ...Array.from({ length: 37 }, () => ({ gids: [2, ...Array(40).fill(0)] })),
        { gids: [3, 0], name: "Secret", visible: false },
    ]));
    await tab.openExactly("art.tmj", ...BLUE);
    await tab.flip("Secret");
    await tab.assertShows("art.tmj", BLUE, "--ignore-visibility");
    await tab.flip("L1");
    await tab.flip("L4");
    await tab.assertShows("art.tmj", BLUE, "--ignore-visibility", "--hide-layer", "L1",
        "--hide-layer", "L4");
});

inChromium("in every projection, card, wash, frame and marker lie on the tile", async tab => {
    const stagger = (orientation, staggeraxis, staggerindex) =>
        ({ orientation, staggeraxis, staggerindex, hexsidelength: 8 });
    for (const grid of [{}, { orientation: "isometric" }, stagger("staggered", "y", "odd"),
        stagger("staggered", "x", "even"), stagger("hexagonal", "y", "even"),
        stagger("hexagonal", "x", "odd")]) {
        const lone = Array.from({ length: 120 }, (_, i) => i === 5 * 12 + 7 ? 2 : 0);
        write("cell.tmj", tiled([{ gids: [1, 3, 5] }, { gids: lone }], grid));
        const map = JSON.parse(run("tl-convert", "cell.tmj", "--to", "json"));
        write("cell.json", { ...map, blocked: [[7, 5]], objects: [thing("item", "", 7, 5)] });
        write("cell-report.json", { findings: [finding("cell.json", "error", "here", [[7, 5]])] });
        const { width, pixels } = await tab.openExactly("cell.json", ...BLUE);
        const box = difference(pixels, rendered("cell.json", BLUE, "--layers", 1).pixels, width);
        await tab.flip("collision");
        assertNear(difference(pixels, await tab.pixels(), width), box, 1);
        await tab.flip("objects");
        assertNear(middleOf(await tab.marks("ffd84d")), middleOf(box), 1);
        const { height } = await tab.box("#terrain");
        run("tl-render", "cell.json", "--findings", "cell-report.json", "--scale", 1, "-o",
            "cell.html");
        await tab.open("cell.html", "", { width, height });
        assertNear(await tab.marks(ERROR), box, 2);
        assert.deepEqual(await tab.ask(([x, y]) => [-1, 0, 1].map(
            side => `${window.viewer.cellUnder({ x: x + 13 * side, y })}`), middleOf(box)),
        ["7,5", "7,5", "7,5"]);
    }
});

inChromium("from afar, diamonds leave no seams", async tab => {
    write("far.tmj", tiled([{ gids: [1] }], { orientation: "isometric" }));
    picture("flat", "cells.png", "128x16", "00000000");
    for (let y = 0; y < 16; y++) {
        const half = 2 * Math.min(y, 15 - y) + 1;
        picture("fill", "cells.png", `${16 - half},${y},${2 * half},1`, "40a040");
    }
    run("tl-render", "far.tmj", "-o", "far.html");
    await tab.open("far.html", "x=5&y=5&z=0.125");
    assert.ok((await tab.pixels())[4 * (240 * 800 + 400) + 3] >= 250);
});

inBoth("a world is exact, and its card, search and findings name the map", async tab => {
    for (const name of ["west", "east"]) write(`${name}.tmj`, tiled([{ gids: [1, 2, 5] }]));
    write("two.world", { maps: [{ fileName: "west.tmj", x: -100, y: 0 },
        { fileName: "east.tmj", x: 300, y: 330 }] });
    await tab.openExactly("two.world", ...BLUE);
    await tab.mouse.move(400 + 3.5 * 32, 330 + 2.5 * 16);
    assert.match(await tab.text("#cell"), /^3,2 east\nL1 (cells|large) #\d/);
    await tab.search("we 4,9");
    await tab.press("Enter");
    assert.match(await tab.text("#cell"), /^4,9 west/);
    write("world-report.json", { findings: [finding("east.tmj", "error", "here", [[1, 2]])] });
    run("tl-render", "two.world", "--findings", "world-report.json", "-o", "two.html");
    await tab.open("two.html");
    await tab.press("n");
    assert.match(await tab.text("#cell"), /^1,2 east/);
});

inChromium("a giant world is exact far from its origin, and averaged from afar", async (tab, t) => {
    const { size } = fs.statSync(path.join(folder, "giant.html"));
    t.diagnostic(`the page of 2500x2500 cells has ${size} bytes`);
    assert.ok(size < 10e6);
    await tab.open("giant.html", "x=2200&y=2000&z=1");
    await tab.assertShows("giant.tlm", TILESET, "--region", "2175,1985,50,30");
    await tab.page.setViewport({ width: 400, height: 400 });
    for (const cells of [200, 500, 2500]) {
        await tab.ask(side => window.viewer.moveTo(side / 2, side / 2, 25 / side, 0), cells);
        const got = await tab.pixels();
        const { pixels } =
            rendered("giant.tlm", TILESET, "--region", `0,0,${cells},${cells}`, "--fit", "400x400");
        const error = got.reduce((sum, byte, i) => sum + Math.abs(byte - pixels[i]), 0);
        assert.ok(error / got.length < 3, `mean error ${error / got.length} over ${cells} cells`);
    }
});

inChromium("a giant's scrolled frames equal fresh ones; and what frames cost", async (tab, t) => {
    await tab.open("giant.html", "show=collision");
    for (const zoom of [1.7, 0.3, 0.06, 0.02]) {
        await tab.ask(wanted => window.viewer.moveTo(12, 9, wanted, 0), zoom);
        for (const [x, y] of [[80, 0], [0, 80], [-80, 0], [0, -80], [-7, 13]])
            await tab.ask(from => window.viewer.carry(from, { x: 0, y: 0 }, 1), { x, y });
        const scrolled = await tab.pixels();
        await tab.ask(() => window.viewer.switched());
        assert.ok(scrolled.equals(await tab.pixels()), `at zoom ${zoom}`);
    }
    await tab.flip("collision");
    await tab.page.setViewport({ width: 1280, height: 800 });
    for (const zoom of [0.02, 1 / 16, 1 / 4, 1, 8]) {
        const [dragging, zooming] = await tab.ask(wanted => [1, 1.001].map(growth =>
            Array.from({ length: 11 }, (_, step) => {
                const start = performance.now();
                window.viewer.view = { x: 1250 + step / wanted, y: 1250,
                    zoom: wanted * growth ** step };
                window.viewer.draw();
                return performance.now() - start;
            }).sort((a, b) => a - b)[5].toFixed(1)), zoom);
        t.diagnostic(`at ${zoom}: dragging ${dragging} ms, zooming ${zooming} ms`);
    }
});

// Time

function writeAnimation() {
    const animation = [[0, 40], [3, 60], [2, 50]].map(([tileid, duration]) =>
        ({ tileid, duration }));
    write("moving.tmj", tiled([{ gids: [1, 2] }, { gids: [0, 0, 5] }], {}, [{ id: 0, animation }]));
}

inBoth("animation starts paused at --time for reduced motion, plays and pauses", async tab => {
    writeAnimation();
    for (const time of [40, 41, 150, 1001])
        await tab.openExactly("moving.tmj", ...BLUE, "--time", time);
    const first = await tab.pixels();
    assert.equal(await tab.ask(() => window.viewer.time), 1001);
    await tab.click("#play");
    while ((await tab.pixels()).equals(first));
    await tab.press(" ");
    const time = await tab.ask(() => window.viewer.time);
    await tab.assertShows("moving.tmj", BLUE, "--time", time);
    assert.equal(await tab.ask(() => window.viewer.time), time);
});

inChromium("otherwise it plays at once, and a still map has no button and no timer", async tab => {
    writeAnimation();
    await tab.page.emulateMediaFeatures([{ name: "prefers-reduced-motion",
        value: "no-preference" }]);
    run("tl-render", "moving.tmj", "-o", "moving.html");
    await tab.open("moving.html");
    await tab.page.waitForFunction(() => window.viewer.time > 200);
    await tab.open("named.html");
    assert.equal((await tab.box("#play")).width, 0);
    assert.equal(await tab.ask(() => window.viewer.frameTimer), undefined);
    await tab.page.emulateMediaFeatures([]);
});

// Moving

inBoth("drag, wheel and keys move the view, and the address brings it back", async tab => {
    await tab.open("named.html", "x=26&y=17&z=1");
    await tab.mouse.move(500, 300);
    await tab.mouse.down();
    await tab.mouse.move(500 - 32, 300 + 16);
    assert.equal(await tab.text("#cell"), "");
    await tab.mouse.up();
    assert.equal(await tab.text("#cell"), "");
    assert.deepEqual(await tab.view(), { x: 28, y: 16, zoom: 1 });
    await tab.mouse.move(400 + 64, 240);
    await tab.mouse.wheel({ deltaY: -600 });
    await tab.page.waitForFunction(() => window.viewer.view.zoom > 1);
    assert.deepEqual(await tab.view(), { x: 30, y: 16, zoom: 2 });
    await tab.press("ArrowLeft");
    await tab.flip("collision");
    await tab.page.waitForFunction(() => /x=27.5&y=16&z=2&.*show=.*collision/.test(location.hash));
    const pixels = await tab.pixels();
    await tab.open("named.html", await tab.ask(() => location.hash.slice(1)));
    assert.ok(pixels.equals(await tab.pixels()));
    await tab.press("1");
    assert.equal((await tab.view()).zoom, 1);
});

inChromium("zooming out near an edge keeps the map under the pointer", async tab => {
    await tab.open("named.html", "x=2&y=2&z=4");
    const under = () => tab.ask(() => window.viewer.placeAt({ x: 700, y: 380 }));
    const place = await under();
    await tab.mouse.move(700, 380);
    for (const zoom of [2, 1, 0.5, 0.25]) {
        await tab.mouse.wheel({ deltaY: 300 });
        await tab.page.waitForFunction(wanted => window.viewer.view.zoom === wanted, {}, zoom);
        assertNear(await under(), place, 1e-9);
    }
    await tab.press(...Array(12).fill("ArrowLeft"));
    assert.ok((await tab.pixels()).some(Boolean), "the map has left the window");
});

inChromium("each overlay draws, one that needs more zoom says so, and there is help", async tab => {
    await tab.open("named.html", "x=30&y=16&z=2&show=");
    const look = async () => Buffer.concat([await tab.pixels(), await tab.pixels("overlay")]);
    const plain = await look();
    for (const name of ["grid", "codes", "collision", "heights", "objects", "labels"]) {
        await tab.flip(name);
        assert.ok(!plain.equals(await look()), name);
        await tab.flip(name);
    }
    assert.ok(plain.equals(await look()));
    await tab.click("#tab-layers");
    await tab.flip("codes");
    assert.doesNotMatch(await tab.text("#overlays"), /zoom in/);
    await tab.press("1");
    assert.match(await tab.text("#overlays"), /codes\s+zoom in/);
    assert.match(await tab.text("#hint"), /\?\s*keys and legend/);
    await tab.press("?");
    assert.match(await tab.text("#pane-help"),
        /pinch.*tap.*start.*blocked cell.*error.*Enter.*search/s);
});

inChromium("a rim is a line with a gap at its stairs, and a bridge is open", async tab => {
    const tile = (name, code, more) => `[Tile ${name}]\nCode=${code}\nImage=${name}.png\n${more}\n`;
    write("rim.ini", "[TileMap]\nTileWidth=16\nTileHeight=16\n" + tile("water", 1, "Walk=none") +
        tile("grass", 2, "") + tile("rock", 3, "Edges=closed") +
        tile("mud", 4, "Layer=2\nBridge=yes"));
    write("rim.json", { width: 4, height: 2, layers: [[[3, 2, 1, 2], [3, 2, 1, 2]],
        [[0, 0, 0, 0], [4, 0, 4, 0]]].map(rows => ({ name: "", rows })) });
    run("tl-render", "rim.json", "-t", "rim.ini", "-o", "rim.html");
    await tab.open("rim.html", "x=0&y=0&z=2");
    const plain = await tab.pixels(), clear = await tab.pixels("overlay");
    await tab.flip("collision");
    assert.deepEqual(difference(plain, await tab.pixels(), 800),
        { left: 464, top: 240, right: 496, bottom: 272 });
    assert.deepEqual(difference(clear, await tab.pixels("overlay"), 800),
        { left: 430, top: 240, right: 434, bottom: 272 });
});

// The card

inBoth("the card frames its cell, stays true after a zoom by key, and closes", async tab => {
    write("shore.json", { width: 3, height: 1, layers: [{ name: "", rows: [[1, 2, 2]] }] });
    run("tl-render", "shore.json", PLAIN, "-o", "shore.html");
    await tab.open("shore.html", "x=0&y=0.5&z=4");
    await tab.mouse.move(450, 240);
    assert.match(await tab.text("#cell"),
        /^0,0\n.*water \(1\).*\nstack sand \(2\) E, frame 1\nclosed all sides/);
    assertNear(await tab.marks(WHITE), { left: 400, top: 208, right: 464, bottom: 272 }, 1);
    await tab.press("+", "+");
    assert.equal(await tab.text("#cell-place"), "1,0");
    await tab.press("Escape");
    assert.equal(await tab.text("#cell"), "");
    await tab.mouse.click(450, 240);
    await tab.mouse.move(790, 470);
    assert.equal(await tab.text("#cell-place"), "1,0");
    await tab.click("#cell-close");
    assert.equal(await tab.marks(WHITE), null);
});

inChromium("the card never covers its cell", async tab => {
    for (const window of [{ width: 800, height: 480 }, PHONE]) {
        await tab.open("named.html", "x=30&y=20&z=3&show=", window);
        for (const [x, y] of [[0.95, 0.05], [0.8, 0.15], [0.5, 0.05], [0.5, 0.5], [0.9, 0.7]]) {
            await tab.mouse.move(x * window.width, y * window.height);
            assert.ok(!meet(await tab.box("#cell"), await tab.marks(WHITE)), `at ${x},${y}`);
        }
    }
});

inChromium("a double click only zooms, and Space does not press a clicked button", async tab => {
    await tab.open("named.html", "x=26&y=17&z=1");
    await tab.mouse.click(450, 300, { count: 2 });
    assert.equal((await tab.view()).zoom, 2);
    assert.equal(await tab.text("#cell-close"), "");
    await tab.mouse.click(450, 300);
    const card = await tab.text("#cell");
    await tab.mouse.click(400, 400, { count: 2 });
    assert.equal(await tab.text("#cell"), card);
    await tab.click("[data-key='+']");
    const view = await tab.view();
    await tab.press(" ");
    assert.deepEqual(await tab.view(), view);
});

inBoth("the keyboard reaches the card", async tab => {
    await tab.open("named.html", "x=20.5&y=20.5&z=1", PHONE);
    await tab.press("Escape", "Enter", "Shift+ArrowRight", "Shift+ArrowDown", "Tab");
    assert.equal(await tab.text("#cell-place"), "21,19");
    assert.equal(await tab.ask(() => document.activeElement.id), "cell");
    await tab.press("Tab", "Enter");
    assert.equal(await tab.text("#cell"), "");
});

// Search

inBoth("names come first, a row says why it matches, and keys step through", async tab => {
    await tab.open("named.html");
    await tab.search("Lighthouse");
    assert.equal(await tab.text("#results"),
        "Lighthouse label 45,25\nOld Lighthouse label 5,5\nBrass key item 33,18\nopens=lighthouse");
    for (const [key, place, count] of [["Enter", "45,25", 1], ["Enter", "5,5", 2],
        ["ArrowDown", "33,18", 3], ["ArrowDown", "45,25", 1], ["ArrowUp", "33,18", 3]]) {
        await tab.press(key);
        assert.equal(await tab.text("#cell-place"), place);
        assert.equal(await tab.text("#result-count"), `${count} of 3`);
    }
    await tab.search("zzz");
    assert.equal(await tab.text("#result-count"), "No match");
    await tab.press("Escape");
    assert.equal(await tab.ask(() => document.getElementById("search").value), "");
    assert.equal(await tab.text("#result-count"), "");
});

inChromium("accents do not matter, positions work, all results are in reach", async tab => {
    await tab.open("named.html");
    await tab.search("ile d'ETE");
    assert.equal(await tab.text("#results"), "Île d’Été label 30,12");
    await tab.search("33, 18");
    await tab.press("Enter");
    assert.match(await tab.text("#cell"), /^33,18\n.*Brass key/s);
    await tab.search("bat");
    await tab.click("#found .more");
    assert.match(await tab.text("#results"), /Bat 129 spawn 9,32$/);
    await tab.search("spawn");
    await tab.press("ArrowUp");
    assert.equal(await tab.text("#results [aria-current]"), "Bat 129 spawn 9,32");
});

inChromium("users' names stay text", async tab => {
    await tab.open("named.html");
    await tab.search("script");
    await tab.click("#results button");
    assert.ok((await tab.text("#cell")).includes(`${MARKUP} ${MARKUP}=<!--\n${MARKUP}`));
    assert.equal(await tab.ask(() => document.querySelectorAll("b").length), 0);
});

// Findings

inBoth("findings count their cells, frame them all, and show one off the map", async tab => {
    await tab.open("named.html", "x=0&y=0&z=1");
    assertNear(await tab.marks(WARNING), { left: 448, top: 304, right: 512, bottom: 368 }, 1);
    assert.match(await tab.text("#entries"), /is alone\n6 more are not in the report/);
    for (const [step, place] of [[1, "3,4"], [2, "6,4"]]) {
        await tab.click("#entries button");
        assert.equal(await tab.text("#cell-place"), place);
        assert.equal(await tab.text("#entries .step"), `${step} of 3`);
        assert.equal(await tab.text("#cell-step"), `${step} of 3`);
    }
    await tab.click("#cell-next");
    await tab.press("n");
    assert.match(await tab.text("#cell"), /^500,-70 off the map\n.*far away/s);
    assertNear(middleOf(await tab.marks(WHITE)), [(312 + 800) / 2, 240], 100);
    await tab.press("p");
    assert.equal(await tab.text("#cell-place"), "5,7");
});

inChromium("a report's findings are only those of the page's own map", async tab => {
    const objects = [thing("item", "key", 2, 1)];
    write("a/map.json", { ...noise(4, 4, [1]), objects });
    write("b/map.json", noise(4, 4, [2]));
    const words = ["a/map.json", "b/map.json", ...PLAIN, "--format", "json"];
    const { findings } = JSON.parse(spawnSync("tl-validate", words, { cwd: folder }).stdout);
    const blocked = findings.find(({ rule }) => rule === "object-blocked");
    for (const [map, file, own] of [["./a/map.json", blocked.file, true],
        ["b/map.json", blocked.file, false], ["a/map.json", "../../a/map.json", true],
        ["b/map.json", "../../a/map.json", false]]) {
        write("both.json", { findings: [{ ...blocked, file }] });
        run("tl-render", map, PLAIN, "--findings", "both.json", "-o", "own.html");
        await tab.open("own.html");
        assert.equal(await tab.marks(ERROR) !== null, own);
        assert.match(await tab.text("#pane-entries"),
            own ? /^error: object-blocked/ : /^No findings on this map\s+1 finding in other files/);
    }
});

// Maps that overlap

// Each has 12 by 10 cells of 32 by 16 pixels. The roof lies on the cellar's cells from 6,5 on, and
// has no tiles in its own first two rows. All the cellar is solid.
function writeOverlaps() {
    const object = (id, name, x, y, properties = []) =>
        ({ id, name, type: "item", x: 32 * x, y: 16 * y, width: 32, height: 16, properties });
    const objects = (...list) => ({ type: "objectgroup", objects: list });
    write("cellar.tmj", tiled([{ gids: [1, 2] }, { gids: [1], name: "Collision", visible: false },
        objects(object(1, "Barrel", 9, 8, [{ name: "key", type: "object", value: 2 }]),
            object(2, "Key", 1, 1))]));
    const gids = Array.from({ length: 120 }, (_, i) => i < 24 ? 0 : 3 + i % 2);
    write("roof.tmj", tiled([{ gids }, objects(object(2, "Vane", 10, 8))]));
    const maps = [{ fileName: "cellar.tmj", x: 0, y: 0 }, { fileName: "roof.tmj", x: 192, y: 80 }];
    write("house.world", { maps });
    write("turned.world", { maps: [...maps].reverse() });
    write("house-report.json", { findings: [finding("cellar.tmj", "error", "damp", [[7, 9]])] });
}

// Opens it at 100%, with the world's top left at 500,200.
async function openOverlaps(tab, show = "") {
    writeOverlaps();
    run("tl-render", "house.world", "--findings", "house-report.json", "-o", "house.html");
    await tab.open("house.html", `x=0&y=5&z=1&show=${show}`, { width: 1000, height: 560 });
}

const inCellar = (x, y) => [500 + 32 * x + 16, 200 + 16 * y + 8];

inBoth("a raised map is drawn as if it were the world's last, at any offset", async tab => {
    writeOverlaps();
    for (const [x, y] of [[192, 80], [77, 35]]) {
        const maps = [{ fileName: "cellar.tmj", x: 0, y: 0 }, { fileName: "roof.tmj", x, y }];
        write("house.world", { maps });
        write("turned.world", { maps: [...maps].reverse() });
        const size = await tab.openExactly("house.world", ...BLUE);
        await tab.open("exact.html", "top=cellar", size);
        await tab.assertShows("turned.world", BLUE);
    }
});

inChromium("overlays and the card are those of the map that the picture shows", async tab => {
    await openOverlaps(tab);
    const plain = await tab.pixels();
    await tab.flip("collision");
    const washed = await tab.pixels();
    for (const [x, y, place] of [[3, 3, "3,3 cellar"], [8, 5, "8,5 cellar"], [8, 7, "2,2 roof"]]) {
        const [across, down] = inCellar(x, y), at = 4 * (down * 1000 + across);
        await tab.mouse.move(across, down);
        assert.ok((await tab.text("#cell")).startsWith(place));
        assert.equal(/closed/.test(await tab.text("#cell")), place.endsWith("cellar"));
        assert.equal(plain.readInt32LE(at) !== washed.readInt32LE(at), place.endsWith("cellar"));
    }
    await tab.open("house.html", "x=9&y=8&z=2&show=codes");
    assert.deepEqual(await tab.ask(() => {
        const [overlay] = window.viewer.overlays, drawn = [];
        overlay.drawText = (code, x, y) => x > 220 && x < 580 && y > 210 && y < 300 &&
            drawn.push(code);
        window.viewer.draw();
        return [...new Set(drawn)].sort();
    }), [3, 4]);
});

inBoth("going to what is covered raises its map, and the card offers the other", async tab => {
    const shown = () => tab.ask(() => window.viewer.scene.stack.at(-1).name);
    const clickOn = async (x, y) => {
        await tab.ask(() => 0);
        await tab.mouse.click(...inCellar(x, y));
    };
    await openOverlaps(tab, "objects,findings");
    await tab.mouse.move(...inCellar(9, 8));
    assert.match(await tab.text("#cell"), /^9,8 cellar, under roof\n.*\nitem Barrel/);
    await clickOn(9, 8);
    assert.match(await tab.text("#cell"), /^9,8 cellar\n.*also here roof\nitem Barrel/s);
    assert.equal(await shown(), "cellar");
    await tab.click("#cell .link");
    assert.match(await tab.text("#cell"), /^3,3 roof\n.*also here cellar\n/s);
    assert.equal(await shown(), "roof");
    for (const go of [() => clickOn(7, 9), () => tab.press("n"),
        () => tab.search("barrel").then(() => tab.press("Enter"))]) {
        await openOverlaps(tab, "findings");
        await go();
        assert.match(await tab.text("#cell"), /^(7,9|9,8) cellar\n.*(damp|Barrel)/s);
        assert.equal(await shown(), "cellar");
    }
});

inChromium("the search reads places and files as the page writes them", async tab => {
    await openOverlaps(tab);
    for (const text of ["9,8 cellar", "cellar 9,8", "9, 8 cellar.tmj"]) {
        await tab.search(text);
        assert.equal(await tab.text("#results"), "Cell 9,8 cellar");
    }
    await tab.search("roof.tmj");
    assert.match(await tab.text("#results"), /^roof map\s+file=roof.tmj$/);
    await tab.press("Escape");
    await tab.click("#tab-search");
    await tab.page.keyboard.type("vane");
    assert.equal(await tab.text("#results"), "Vane item 10,8 roof");
});

inChromium("the address keeps the raised map, and the pinned cell or finding", async tab => {
    for (const [go, part] of [[() => tab.press("n"), "entry=1,1"],
        [() => tab.search("10,7 cellar").then(() => tab.press("Enter")), "pin=10,7&map=cellar"]]) {
        await openOverlaps(tab);
        await go();
        await tab.page.waitForFunction(text => location.hash.includes(text), {}, part);
        const [card, pixels] = [await tab.text("#cell"), await tab.pixels()];
        await tab.open("house.html", await tab.ask(() => location.hash.slice(1)),
            { width: 1000, height: 560 });
        assert.equal(await tab.text("#cell"), card);
        assert.ok(pixels.equals(await tab.pixels()));
    }
    await tab.open("house.html", "pin=1,x&map=attic&entry=9,9&top=attic");
    assert.equal(await tab.text("#cell"), "");
});

inChromium("a reference names its object in its own map, and leads there", async tab => {
    await openOverlaps(tab);
    await tab.search("barrel");
    await tab.press("Enter");
    assert.match(await tab.text("#cell"), /key=Key 1,1 cellar/);
    await tab.click("#cell-rows > :nth-child(2) .link");
    assert.match(await tab.text("#cell"), /^1,1 cellar\n.*item Key/s);
});

inChromium("LDtk's tiles are named, and its links lead to other depths", async tab => {
    picture("noise", "bricks.png", "64x16", "a04030", 1);
    const layer = (uid, name, type, more) => ({ layerDefUid: uid, __identifier: name, __type: type,
        __cWid: 4, __cHei: 3, __gridSize: 16, __opacity: 1, visible: true, ...more });
    const level = (name, worldDepth, tile, targets) => ({
        identifier: name, iid: name, uid: 10 + tile, worldX: 0, worldY: 0, worldDepth, pxWid: 64,
        pxHei: 48, __bgColor: "#202020", layerInstances: [
            layer(1, "Things", "Entities", { entityInstances: [{
                __identifier: "Door", iid: `${name}-door`, defUid: 4, px: [16 * tile, 16],
                __grid: [tile, 1], __pivot: [0, 0], width: 16, height: 16, fieldInstances: [{
                    __identifier: "to", __type: "Array<EntityRef>", defUid: 5,
                    __value: targets.map(to => ({ entityIid: `${to}-door`, levelIid: to })) }],
            }] }),
            layer(2, "Walls", "AutoLayer", { __tilesetDefUid: 3, __tilesetRelPath: "bricks.png",
                autoLayerTiles: [0, 1].map(f =>
                    ({ px: [16 * tile, 16], src: [16 * (tile + f), 0], t: tile + f, f, a: 1 })) }),
        ] });
    write("tower.ldtk", { jsonVersion: "1.5.3", worldLayout: "Free", defaultGridSize: 16,
        defs: { entities: [{ uid: 4, identifier: "Door" }], enums: [],
            layers: [[1, "Things", "Entities"], [2, "Walls", "AutoLayer"]].map(
                ([uid, identifier, type]) =>
                    ({ uid, identifier, type, __type: type, gridSize: 16 })),
            tilesets: [{ uid: 3, identifier: "Bricks", relPath: "bricks.png", pxWid: 64, pxHei: 16,
                tileGridSize: 16, __cWid: 4, __cHei: 1, spacing: 0, padding: 0 }] },
        levels: [level("Attic", 1, 1, ["Hall", "Gone"]), level("Hall", 0, 2, [])] });
    run("tl-render", "tower.ldtk", "-o", "tower.html");
    await tab.open("tower.html", "pin=1,1&map=Attic");
    assert.match(await tab.text("#cell"),
        /to=\[Door 2,1 Hall, an object that is not on this page]/);
    assert.match(await tab.text("#cell"), /Walls Bricks #1\nWalls Bricks #2, flipped across$/);
    await tab.click("#cell-rows > :nth-child(2) .link");
    assert.match(await tab.text("#cell"), /^2,1 Hall\n.*also here Attic.*Bricks #3/s);
    await tab.press("Shift+ArrowRight");
    assert.match(await tab.text("#cell"), /^3,1 Hall\n.*tiles none/s);
});

// Two sides

// The list of three changed maps, of which the second cannot be drawn.
function writeChangedMaps() {
    for (const name of ["a", "c"]) {
        const map = tiled([{ gids: [1, 2, 3, 4] }]);
        for (const side of ["old", "new"]) {
            write(`${side}/${name}.tmj`, map);
            map.layers[0].data =
                map.layers[0].data.map((gid, i) => i < 96 ? 1 + (gid + i) % 4 : gid);
            for (const art of ["cells.png", "large.png"])
                fs.copyFileSync(path.join(folder, art), path.join(folder, side, art));
        }
    }
    write("old/b.csv", "1\n");
    write("new/b.csv", "2\n");
    const words = ["old", "new", "--page", "changed/all #1.html"];
    assert.equal(spawnSync("tl-diff", words, { cwd: folder }).status, 1);
}

inChromium("on a phone, the list of changed maps leads through them and back", async tab => {
    const follow = async selector => {
        await Promise.all([tab.page.waitForNavigation(), tab.click(selector)]);
        await tab.page.waitForSelector("#status", { hidden: true });
    };
    writeChangedMaps();
    await tab.open("changed/all #1.html", "", { ...PHONE, isMobile: true });
    assert.equal(await tab.ask(() => innerWidth), PHONE.width);
    assert.ok((await tab.box("li")).height >= 44);
    assert.match(await tab.text("ul"), /^a.tmj\n\d+ cells changed\nc.tmj\n/);
    await follow("a");
    assert.equal(await tab.text("#name"), "a.tmj");
    await follow("#to-next");
    assert.equal(await tab.text("#name"), "c.tmj");
    assert.equal(await tab.text("#to-next"), "");
    await follow("#to-list");
    assert.equal(await tab.text("h1"), "Changed maps");
});

inChromium("on a phone, the current change stands out, and its card is whole", async tab => {
    writeChangedMaps();
    for (const window of [PHONE, LYING_PHONE]) {
        await tab.open("changed/all #1-1.html", "", window);
        await tab.press("n");
        for (const turn of ["folded", "open"]) {
            const change = await tab.marks("ff5ce1"), inner = await tab.marks(WHITE);
            assert.ok(change.left < inner.left && change.bottom > inner.bottom, turn);
            for (const part of ["#panel", "#cell", "#tools"])
                assert.ok(!meet(await tab.box(part), change), `${part}, ${turn}`);
            assert.ok(await tab.ask(({ scrollHeight, clientHeight } = byId("cell")) =>
                scrollHeight <= clientHeight), turn);
            await tab.click("#fold");
        }
    }
});

inBoth("a comparison aligns its sides, switches between them and lists the changes", async tab => {
    const [{ rows }] = noise(20, 12, [1, 2, 3]).layers;
    rows[6][7] = 1;
    const grown = rows.map(row => [4, 4, ...row]);
    grown[6][9] = 5;
    write("old.json", { width: 20, height: 12, layers: [{ name: "", rows }] });
    write("new.json", { width: 22, height: 12, layers: [{ name: "", rows: grown }] });
    const words = ["old.json", "new.json", ...PLAIN, "--page", "diff.html"];
    assert.equal(spawnSync("tl-diff", words, { cwd: folder }).status, 1);
    await tab.open("diff.html", "x=12&y=6&z=1", { width: 320, height: 192 });
    await tab.assertShows("new.json", PLAIN, "--region", "2,0,20,12");
    await tab.press("b");
    await tab.assertShows("old.json", PLAIN);
    await tab.open("diff.html", "side=before");
    await tab.click("#entries li:last-child button");
    await tab.search("7,6");
    await tab.press("Enter");
    assert.match(await tab.text("#cell"), /^7,6 before\n.*(water|sand|grass) \(/s);
    await tab.click("#after");
    assert.match(await tab.text("#cell"), /^9,6 after\n.*snow.*snow \(5\)/s);
    await tab.press("Escape", "p");
    assert.match(await tab.text("#cell-why"), /^collision|snow/);
    assert.ok(await tab.marks("ff5ce1"));
});

// Phones

inBoth("on a phone the sheet leaves the map, its results and its handle in view", async tab => {
    await tab.open("named.html", "", PHONE);
    assert.equal(await tab.text("#tabs"), "");
    await tab.click("#fold");
    await tab.click("#tab-search");
    const sheet = await tab.box("#panel"), handle = await tab.box("#fold");
    assert.ok(sheet.top > 0.55 * PHONE.height);
    const pixels = await tab.pixels();
    assert.ok(difference(pixels, Buffer.alloc(pixels.length), PHONE.width).bottom <= sheet.top);
    await tab.search("bat");
    await tab.press("ArrowUp");
    const row = await tab.box("#results [aria-current]"), cell = await tab.marks(WHITE);
    assert.ok(row.top >= (await tab.box("#search")).bottom && row.bottom <= PHONE.height + 1);
    assert.ok(cell.bottom < sheet.top && !meet(await tab.box("#cell"), cell));
    assert.deepEqual(await tab.box("#fold"), handle);
    await tab.click("#fold");
    assert.equal(await tab.text("#tabs"), "");
});

inBoth("the map is fitted again when the phone turns", async tab => {
    await tab.open("named.html", "", PHONE);
    assertNear(await tab.view(), { zoom: 390 / 960 }, 1e-9);
    await tab.page.setViewport({ width: 720, height: 390 });
    await tab.page.waitForFunction(zoom => Math.abs(window.viewer.view.zoom - zoom) < 1e-9, {},
        (390 - (await tab.box("#panel")).bottom) / 640);
});

inChromium("a tap pins a card, a drag does not, and two fingers zoom", async tab => {
    await tab.open("named.html", "x=26&y=17&z=1", { ...PHONE, deviceScaleFactor: 2 });
    const session = await tab.page.createCDPSession();
    const touch = (type, ...xs) => session.send("Input.dispatchTouchEvent",
        { type, touchPoints: xs.map(x => ({ x, y: 360 })) });
    for (const step of [["touchStart", 145, 245], ["touchMove", 45, 345], ["touchEnd"]])
        await touch(...step);
    assertNear(await tab.view(), { x: 26, y: 17, zoom: 3 }, 1e-6);
    for (const step of [["touchStart", 100], ["touchMove", 148], ["touchEnd"]])
        await touch(...step);
    assert.equal(await tab.text("#cell"), "");
    await tab.page.touchscreen.tap(200, 370);
    assert.equal(await tab.text("#cell-place"), "25,17");
});
