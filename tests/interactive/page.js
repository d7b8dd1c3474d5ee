// Drives pages that tl-render wrote, in headless Chromium. `make test-browser` runs it.
"use strict";

const assert = require("node:assert/strict");
const { execFileSync, spawnSync } = require("node:child_process");
const fs = require("node:fs");
const os = require("node:os");
const path = require("node:path");
const { after, afterEach, before, test } = require("node:test");
const { pathToFileURL } = require("node:url");
const { chromium } = require("playwright-core");

const ISLAND = path.resolve(__dirname, "../../samples/island");
const TILESET = ["-t", `${ISLAND}/tileset.ini`];
const TILE = 16;
const SCREEN = { width: 40 * TILE + 160, height: 30 * TILE };
const MARKUP = "</script><b>";
const folder = fs.mkdtempSync(path.join(os.tmpdir(), "tileloom-page-"));
let browser;
const complaints = [];

function run(program, ...words) {
    return execFileSync(program, words.flat().map(String), { cwd: folder, maxBuffer: 1 << 28 });
}

function write(name, json) {
    fs.writeFileSync(path.join(folder, name), JSON.stringify(json));
}

function paint(name, ...options) {
    run("tl-terrain", `${ISLAND}/painting.png`, TILESET, options, "-o", `${name}.tlm`);
    run("tl-render", `${name}.tlm`, TILESET, "-o", `${name}.html`);
}

function rendered(...options) {
    run("tl-render", options.flat(), "-o", "expected.png");
    return run(process.env.PICTURE, "rgba", "expected.png");
}

// A map whose layers are drawn at random from the given codes.
function noise(width, height, ...layers) {
    let state = 1;
    const pick = codes => codes[(state = state * 48271 % 2147483647) % codes.length];
    const rows = codes =>
        Array.from({ length: height }, () => Array.from({ length: width }, () => pick(codes)));
    return { width, height, layers: layers.map(codes => ({ name: "", rows: rows(codes) })) };
}

async function open(name, hash = "", options = {}) {
    const page = await browser.newPage({ viewport: SCREEN, ...options });
    page.on("pageerror", error => complaints.push(error.message));
    page.on("console", message => message.type() === "error" && complaints.push(message.text()));
    page.on("request", request => /^(file|data):/.test(request.url()) || complaints.push(request));
    await page.goto(`${pathToFileURL(path.join(folder, name))}#${hash}`);
    await page.waitForSelector("#status", { state: "hidden" });
    return page;
}

async function shown(page, id = "terrain") {
    return Buffer.from(await page.evaluate(async canvasId => {
        await new Promise(requestAnimationFrame);
        const canvas = document.getElementById(canvasId);
        const { data } = canvas.getContext("2d").getImageData(0, 0, canvas.width, canvas.height);
        return btoa(Array.from(data, byte => String.fromCharCode(byte)).join(""));
    }, id), "base64");
}

async function assertShows(page, ...options) {
    assert.ok((await shown(page)).equals(rendered(...options)), `differs from ${options}`);
}

function viewOf(page) {
    return page.evaluate(() => window.viewer.view);
}

before(async () => {
    browser = await chromium.launch({
        executablePath: process.env.CHROMIUM ?? run("sh", "-c", "command -v chromium || " +
            "command -v chromium-browser || command -v google-chrome").toString().trim(),
    });
    paint("island");
    paint("small", "--size", "100x100");
    paint("giant", "--size", "2500x2500");
    const map = JSON.parse(run("tl-convert", "island.tlm", "--to", "json"));
    map.layers[1].name = MARKUP;
    map.objects = [
        { kind: "item", x: 9, y: 20, name: MARKUP, properties: { [MARKUP]: "<!--" } },
        { kind: "label", x: 30, y: 12, name: "Île d’Été", properties: {} },
    ];
    write("named.json", map);
    write("report.json", { findings: [{
        rule: "speck", severity: "warning", file: "named.json", message: `${MARKUP} is alone`,
        count: 2, cells: [{ layer: 1, x: 3, y: 4 }, { layer: 1, x: 40, y: 30 }],
    }] });
    run("tl-render", "named.json", TILESET, "--findings", "report.json", "-o", "named.html");
});

afterEach(async () => {
    await Promise.all(browser.contexts().map(context => context.close()));
    assert.deepEqual(complaints.splice(0), []);
});

after(async () => {
    await browser?.close();
    fs.rmSync(folder, { recursive: true });
});

test("at 1:1 the canvas is tl-render's crop, whatever the switches", async () => {
    const page = await open("island.html", "x=26&y=17&z=1");
    const crop = ["island.tlm", ...TILESET, "--region", "1,2,50,30"];
    await assertShows(page, crop);
    await page.getByLabel("transitions").uncheck();
    await assertShows(page, crop, "--no-transitions");
    await page.locator("#layers input").nth(2).uncheck();
    await assertShows(page, crop, "--no-transitions", "--layers", "1,2");
});

test("the options set the first view, and enlarged pixels stay sharp", async () => {
    const options = ["island.tlm", ...TILESET, "--region", "20,9,25,15", "--scale", 2,
        "--layers", "2,3", "--background", "336699"];
    run("tl-render", options, "-o", "options.html");
    await assertShows(await open("options.html"), options);
});

test("noise, with holes and over 65536 looks, is exact under both rules", async () => {
    write("noise.json", noise(400, 300, [0, 1, 2, 3, 4, 5, 6, 7, 8, 9], [0, 1, 3], [0, 1, 11]));
    for (const rule of ["merged", "clockwise"]) {
        const options = ["noise.json", ...TILESET, "--transitions", rule, "--background", "f0f"];
        run("tl-render", options, "-o", "noise.html");
        const page = await open("noise.html", "x=375&y=285&z=1");
        assert.ok(await page.evaluate(() => window.viewer.world.lookCount) > 65536);
        await assertShows(page, options, "--region", "350,270,50,30");
    }
});

test("tiles may be translucent, of odd sizes and not square", async () => {
    ["2050c0", "e0d09080", "40a040c0"].forEach((color, i) =>
        run(process.env.PICTURE, "noise", `${i + 1}.png`, "25x15", color, i));
    fs.writeFileSync(path.join(folder, "odd.ini"), "[TileMap]\nTileWidth=25\nTileHeight=15\n" +
        [1, 2, 3].map(code => `[Tile t${code}]\nCode=${code}\nImage=${code}.png\n`).join(""));
    write("odd.json", noise(32, 32, [1, 2, 3]));
    const options = ["odd.json", "-t", "odd.ini", "--background", "white"];
    run("tl-render", options, "-o", "odd.html");
    await assertShows(await open("odd.html", "x=16&y=16&z=1"), options);
});

test("a giant world is exact far from its origin, and averaged from afar", async t => {
    const { size } = fs.statSync(path.join(folder, "giant.html"));
    t.diagnostic(`the page of 2500x2500x3 cells has ${size} bytes`);
    assert.ok(size < 10e6);
    const page = await open("giant.html", "x=2200&y=2000&z=1");
    await assertShows(page, "giant.tlm", TILESET, "--region", "2175,1985,50,30");
    for (const cells of [200, 500, 2500]) {
        const hash = `x=${cells / 2}&y=${cells / 2}&z=${400 / cells / TILE}`;
        const got = await shown(
            await open("giant.html", hash, { viewport: { width: 400, height: 400 } }));
        const expected =
            rendered("giant.tlm", TILESET, "--region", `0,0,${cells},${cells}`, "--fit", "400x400");
        const error = got.reduce((sum, byte, i) => sum + Math.abs(byte - expected[i]), 0);
        assert.ok(error / got.length < 3, `mean error ${error / got.length} over ${cells} cells`);
    }
});

test("frames of a giant world and a small one, measured", async t => {
    const viewport = { width: 1280, height: 800 };
    const pages = [await open("giant.html", "", { viewport }),
        await open("small.html", "", { viewport })];
    const median = (page, ...job) => page.evaluate(async ([wanted, growth]) => {
        const { viewer } = window, times = [];
        const whole = viewer.wholeView();
        for (let step = 0; step < 21; step++) {
            await new Promise(requestAnimationFrame);
            const zoom = (wanted || whole.zoom) * growth ** step;
            viewer.view = { ...whole, x: whole.x + step / zoom / 2, zoom };
            const start = performance.now();
            viewer.draw();
            times.push(performance.now() - start);
        }
        return times.sort((a, b) => a - b)[10];
    }, job);
    for (const zoom of [0, 1 / 16, 1 / 4, 1, 8]) {
        for (const [motion, growth] of [["dragging", 1], ["zooming", 1.001]]) {
            const giant = await median(pages[0], zoom, growth);
            const small = await median(pages[1], zoom, growth);
            t.diagnostic(`${motion} at ${zoom || "the whole map"}: ${giant.toFixed(1)} ms ` +
                `against ${small.toFixed(1)} ms, ${(giant / small).toFixed(2)}x`);
        }
    }
    assert.ok((await shown(pages[0])).every((byte, i) => i % 4 < 3 || byte === 255));
});

test("drag, wheel and keys move the view, and the URL brings it back", async () => {
    const page = await open("island.html", "x=26&y=17&z=1");
    await page.mouse.move(500, 300);
    await page.mouse.down();
    await page.mouse.move(500 - 2 * TILE, 300 + TILE);
    await page.mouse.up();
    assert.deepEqual(await viewOf(page), { x: 28, y: 16, zoom: 1 });
    await page.mouse.move(SCREEN.width / 2 + 4 * TILE, SCREEN.height / 2);
    await page.mouse.wheel(0, -300);
    await page.waitForURL(/z=2&/);
    assert.deepEqual(await viewOf(page), { x: 30, y: 16, zoom: 2 });
    await page.keyboard.press("1");
    await page.keyboard.press("ArrowLeft");
    await page.getByLabel("collision").check();
    await page.waitForURL(/x=25&y=16&z=1&.*show=collision/);
    const again = await open("island.html", new URL(page.url()).hash.slice(1));
    assert.ok((await shown(again)).equals(await shown(page)));
    assert.ok(await again.getByLabel("collision").isChecked());
});

test("a scrolled frame equals one that is drawn afresh, also past the map's edge", async () => {
    for (const zoom of [1.7, 0.3, 0.06, 0.02]) {
        const page = await open("giant.html", `x=12&y=9&z=${zoom}`);
        for (const key of ["Right", "Down", "Left", "Up"]) {
            await page.keyboard.press(`Arrow${key}`);
            await page.evaluate(() => new Promise(requestAnimationFrame));
        }
        await page.evaluate(() => window.viewer.carry({ x: 0, y: 13 }, { x: 7, y: 0 }, 1));
        const scrolled = await shown(page);
        await page.evaluate(() => window.viewer.switched());
        assert.ok(scrolled.equals(await shown(page)), `at zoom ${zoom}`);
    }
});

test("on a phone the panel is folded, and two fingers zoom", async () => {
    const page = await open("island.html", "x=26&y=17&z=1",
        { viewport: { width: 390, height: 800 }, deviceScaleFactor: 2, hasTouch: true });
    assert.ok(!await page.locator("#layers").isVisible());
    const session = await page.context().newCDPSession(page);
    const touch = (type, reach) => session.send("Input.dispatchTouchEvent",
        { type, touchPoints: [-1, 1].map(side => ({ x: 195 + side * reach, y: 400 })) });
    await touch("touchStart", 50);
    await touch("touchMove", 150);
    await page.waitForURL(/x=26&y=17&z=3&/);
});

test("each overlay draws something", async () => {
    const page = await open("named.html", "x=20&y=16&z=2&show=");
    const look = async () => Buffer.concat([await shown(page), await shown(page, "overlay")]);
    const plain = await look();
    for (const name of ["grid", "codes", "collision", "heights", "objects", "labels"]) {
        await page.locator("#overlays").getByLabel(name).check();
        assert.ok(!plain.equals(await look()), name);
        await page.locator("#overlays").getByLabel(name).uncheck();
    }
    assert.ok(plain.equals(await look()));
});

test("hovering gives a cell's position, tiles and stack", async () => {
    write("shore.json", { width: 2, height: 1, layers: [{ name: "", rows: [[2, 3]] }] });
    run("tl-render", "shore.json", TILESET, "-o", "shore.html");
    const page = await open("shore.html", "x=1&y=0.5&z=4");
    await page.mouse.move(SCREEN.width / 2 - 5, SCREEN.height / 2);
    assert.match(await page.innerText("#cell"),
        /^0,0\n.*water \(2\).*\nstack sand \(3\) E, frame 1/);
});

test("objects are found, and their names stay text", async () => {
    const page = await open("named.html");
    await page.fill("#search", "ÉTÉ");
    assert.equal(await page.innerText("#results"), "Île d’Été label 30,12");
    await page.fill("#search", "script");
    await page.getByText(`${MARKUP} item`).click();
    assert.deepEqual(await viewOf(page), { x: 9.5, y: 20.5, zoom: 2 });
    assert.ok((await page.innerText("#cell")).includes(`${MARKUP} ${MARKUP}=<!--`));
    assert.equal(await page.locator("b").count(), 0);
});

test("a click on a finding goes to each of its cells in turn", async () => {
    const page = await open("named.html");
    await page.getByText(`${MARKUP} is alone`).click();
    assert.deepEqual(await viewOf(page), { x: 3.5, y: 4.5, zoom: 2 });
    await page.getByText(`${MARKUP} is alone`).click();
    assert.deepEqual(await viewOf(page), { x: 40.5, y: 30.5, zoom: 2 });
});

test("the validator's own report is listed", async () => {
    const objects = [{ kind: "item", x: 2, y: 1, name: "key" }];
    write("wet.json", { ...noise(4, 4, [2]), objects });
    const report = spawnSync("tl-validate", ["wet.json", ...TILESET, "--format", "json"],
        { cwd: folder }).stdout;
    write("wet-report.json", JSON.parse(report));
    run("tl-render", "wet.json", TILESET, "--findings", "wet-report.json", "-o", "wet.html");
    const page = await open("wet.html");
    await page.getByText("error: object-blocked").click();
    assert.match(await page.innerText("#cell"), /^2,1\n/);
});
