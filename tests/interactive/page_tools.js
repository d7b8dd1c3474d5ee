// What page.js works with: the tools, maps made for the purpose, and pages open in a browser.
"use strict";

const assert = require("node:assert/strict");
const { execFileSync } = require("node:child_process");
const fs = require("node:fs");
const os = require("node:os");
const path = require("node:path");
const { after, afterEach, test } = require("node:test");
const { pathToFileURL } = require("node:url");
const puppeteer = require("puppeteer-core");

const folder = fs.mkdtempSync(path.join(os.tmpdir(), "tileloom-page-"));
const complaints = [];
const launched = new Map(); // by the browser's name: its one tab
let visits = 0;

function run(program, ...words) {
    return execFileSync(program, words.flat().map(String), { cwd: folder, maxBuffer: 1 << 28 });
}

function picture(...words) {
    return run(process.env.PICTURE, ...words);
}

function write(name, content) {
    fs.mkdirSync(path.dirname(path.join(folder, name)), { recursive: true });
    const text = typeof content === "string" ? content : JSON.stringify(content);
    fs.writeFileSync(path.join(folder, name), text);
}

// The picture that tl-render draws with these options.
function rendered(...options) {
    run("tl-render", options.flat(), "-o", "expected.png");
    const [width, height] = picture("size", "expected.png").toString().split("x").map(Number);
    return { width, height, pixels: picture("rgba", "expected.png") };
}

function program(variable, ...names) {
    const search = names.map(name => `command -v ${name}`).join(" || ");
    return process.env[variable] ?? run("sh", "-c", search).toString().trim();
}

// Both prefer reduced motion, so that pages start paused.
const LAUNCHES = {
    Chromium: () => ({
        executablePath: program("CHROMIUM", "chromium", "chromium-browser", "google-chrome"),
        args: ["--force-prefers-reduced-motion", "--disable-gpu",
            ...process.getuid() ? [] : ["--no-sandbox"]],
    }),
    Firefox: () => ({
        browser: "firefox",
        executablePath: program("FIREFOX", "firefox-esr", "firefox"),
        extraPrefsFirefox: { "ui.prefersReducedMotion": 1 },
    }),
};

class Tab {
    static async launch(name) {
        const page = await (await puppeteer.launch(LAUNCHES[name]())).newPage();
        page.on("pageerror", error => complaints.push(error.message));
        page.on("console", said => said.type() === "error" && complaints.push(said.text()));
        page.on("request", asked => /^(file|data):/.test(asked.url()) ||
            complaints.push(asked.url()));
        return Object.assign(new Tab(), { page, mouse: page.mouse });
    }

    async open(name, hash = "", viewport = { width: 800, height: 480 }) {
        const { width, height, deviceScaleFactor = 1, isMobile } = viewport;
        await this.page.setViewport({ width, height, deviceScaleFactor, isMobile });
        await this.page.goto(`${pathToFileURL(path.join(folder, name))}?${visits++}#${hash}`);
        await this.page.waitForSelector("#status", { hidden: true });
    }

    // Calls a function in the page, once the page has caught up.
    async ask(question, ...given) {
        await this.page.evaluate(() => new Promise(requestAnimationFrame));
        return this.page.evaluate(question, ...given);
    }

    view() {
        return this.ask(() => window.viewer.view);
    }

    // Nothing for what is hidden.
    text(selector) {
        return this.ask(wanted => {
            const found = document.querySelector(wanted);
            return found.checkVisibility() ? found.innerText : "";
        }, selector);
    }

    box(selector) {
        return this.ask(wanted => document.querySelector(wanted).getBoundingClientRect().toJSON(),
            selector);
    }

    async pixels(id = "terrain") {
        return Buffer.from(await this.ask(wanted => {
            const canvas = document.getElementById(wanted);
            const { data } = canvas.getContext("2d").getImageData(0, 0, canvas.width,
                canvas.height);
            let text = "";
            for (let at = 0; at < data.length; at += 8192)
                text += String.fromCharCode.apply(null, data.subarray(at, at + 8192));
            return btoa(text);
        }, id), "base64");
    }

    // The box around the overlay's opaque pixels of one colour, or null.
    marks(color) {
        return this.ask(wanted => {
            const canvas = document.getElementById("overlay"), { width, height } = canvas;
            const { data } = canvas.getContext("2d").getImageData(0, 0, width, height);
            let box = null;
            for (let i = 0; i < width * height; i++) {
                if (data[4 * i + 3] < 255 || wanted.some((level, c) => data[4 * i + c] !== level))
                    continue;
                const x = i % width, y = Math.floor(i / width);
                box ??= { left: x, top: y, right: x };
                box = { ...box, left: Math.min(box.left, x), right: Math.max(box.right, x + 1),
                    bottom: y + 1 };
            }
            return box;
        }, [...Buffer.from(color, "hex")]);
    }

    async press(...keys) {
        for (const key of keys) {
            const shifted = key.startsWith("Shift+");
            if (shifted) await this.page.keyboard.down("Shift");
            await this.page.keyboard.press(key.replace("Shift+", ""));
            if (shifted) await this.page.keyboard.up("Shift");
        }
    }

    async search(text) {
        await this.press("Escape", "/");
        await this.page.keyboard.type(text);
    }

    click(selector) {
        return this.page.click(selector);
    }

    // Turns the switch with this label, even if the panel is folded.
    flip(label) {
        return this.ask(wanted => [...document.querySelectorAll("label bdi")]
            .find(name => name.textContent === wanted).click(), label);
    }

    async assertShows(...options) {
        assert.ok((await this.pixels()).equals(rendered(...options).pixels),
            `differs from ${options}`);
    }

    // Opens the page for these options in a window that its picture just fills.
    async openExactly(...options) {
        const expected = rendered(...options);
        run("tl-render", options.flat(), "--scale", 1, "-o", "exact.html");
        await this.open("exact.html", "", expected);
        assert.ok((await this.pixels()).equals(expected.pixels), `differs from ${options}`);
        return expected;
    }
}

function testIn(browsers) {
    return (title, body) => browsers.forEach(name => test(`${title} (${name})`, async t => {
        if (!launched.has(name)) launched.set(name, await Tab.launch(name));
        await body(launched.get(name), t);
    }));
}

afterEach(() => assert.deepEqual(complaints.splice(0), []));

after(async () => {
    await Promise.all([...launched.values()].map(({ page }) => page.browser().close()));
    fs.rmSync(folder, { recursive: true });
});

let state = 1;

// `count` of the given numbers, at random but always the same.
function drawn(count, numbers) {
    return Array.from({ length: count },
        () => numbers[(state = state * 48271 % 2147483647) % numbers.length]);
}

// A map whose layers are drawn from the given codes.
function noise(width, height, ...layers) {
    const rows = codes => Array.from({ length: height }, () => drawn(width, codes));
    return { width, height, layers: layers.map(codes => ({ name: "", rows: rows(codes) })) };
}

// A Tiled map of 12 by 10 cells. Its tiles 1 to 4 fill a cell, and 5 and 6 are large and
// translucent.
function tiled(layers, more = {}, tiles = []) {
    picture("noise", "cells.png", "128x16", "40a040", 1);
    picture("noise", "large.png", "80x37", "c0603090", 2);
    const art = (name, firstgid, tilewidth, tileheight, columns) => ({
        name, firstgid, tilewidth, tileheight, columns, tilecount: columns, image: `${name}.png`,
        imagewidth: columns * tilewidth, imageheight: tileheight,
    });
    const size = { width: 12, height: 10 };
    return {
        type: "map", orientation: "orthogonal", ...size, tilewidth: 32, tileheight: 16,
        tilesets: [{ ...art("cells", 1, 32, 16, 4), tiles }, art("large", 5, 40, 37, 2)],
        layers: layers.map(({ gids, ...layer }, i) => ({
            id: i + 1, name: `L${i + 1}`, visible: true, opacity: 1, x: 0, y: 0,
            ...gids && { type: "tilelayer", ...size, data: gids.length === 120 ?
                gids : drawn(120, gids) },
            ...layer,
        })),
        ...more,
    };
}

module.exports = {
    folder, run, picture, write, rendered, noise, tiled,
    inChromium: testIn(["Chromium"]),
    inBoth: testIn(["Chromium", "Firefox"]),
};
