// node screenshot.mjs FOLDER OUT.png [MS]: photographs the page at that moment in headless
// Chromium, or in $CHROMIUM.
import { execSync } from 'node:child_process';
import { createRequire } from 'node:module';
import { resolve } from 'node:path';
import { serve } from './serve.mjs';

const [folder, output, time = 0] = process.argv.slice(2);
const { chromium } = createRequire(resolve(folder, 'package.json'))('playwright-core');
const browser = await chromium.launch({
  executablePath: process.env.CHROMIUM ?? execSync('command -v chromium').toString().trim(),
});
const { server, url } = await serve(folder);
try {
  const page = await browser.newPage();
  await page.goto(`${url}?time=${time}`);
  await page.locator('canvas[data-drawn]').screenshot({ path: output });
} finally {
  server.close();
  await browser.close();
}
