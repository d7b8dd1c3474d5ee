// node screenshot.mjs FOLDER OUT.png: photographs the page in headless Chromium, or in $CHROMIUM.
import { execFile } from 'node:child_process';
import { mkdtemp, readFile, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { promisify } from 'node:util';
import { serve } from './serve.mjs';

const [folder, output] = process.argv.slice(2);
const map = JSON.parse(await readFile(join(folder, 'island.tmj'), 'utf8'));
const profile = await mkdtemp(join(tmpdir(), 'tileloom-'));
const { server, url } = await serve(folder);
try {
  await promisify(execFile)(process.env.CHROMIUM ?? 'chromium', [
    '--headless', '--disable-gpu', '--disable-quic', '--no-first-run', '--disable-sync',
    '--disable-background-networking', '--disable-component-update', '--hide-scrollbars',
    '--force-device-scale-factor=1', '--force-color-profile=srgb', '--virtual-time-budget=10000',
    ...(process.getuid?.() === 0 ? ['--no-sandbox'] : []), // root cannot start it otherwise
    `--user-data-dir=${profile}`,
    `--window-size=${map.width * map.tilewidth},${map.height * map.tileheight}`,
    `--screenshot=${resolve(output)}`, url,
  ], { timeout: 120_000 });
} finally {
  server.close();
  await rm(profile, { recursive: true, force: true, maxRetries: 5 });
}
