// node screenshot.mjs FOLDER OUT.png [QUERY]: photographs the page, by default at "time=0", in
// headless Chromium, or in $CHROMIUM. Prints the objects as Phaser has read them.
import { execSync } from 'node:child_process';
import { createRequire } from 'node:module';
import { resolve } from 'node:path';
import { serve } from './serve.mjs';

const [folder, output, query = 'time=0'] = process.argv.slice(2);
const { chromium } = createRequire(resolve(folder, 'package.json'))('playwright-core');
const browser = await chromium.launch({
  executablePath: process.env.CHROMIUM ?? execSync('command -v chromium').toString().trim(),
});
const { server, url } = await serve(folder);
try {
  const page = await browser.newPage();
  page.on('pageerror', error => console.error(error.message));
  await page.goto(`${url}?${query}`);
  await page.locator('canvas[data-drawn]').screenshot({ path: output, omitBackground: true });
  console.log(JSON.stringify(await page.evaluate(() => level.objects.flatMap(l => l.objects))));
} finally {
  server.close();
  await browser.close();
}
