// node serve.mjs FOLDER: serves a folder to this computer, since Phaser cannot load from file:.
import { readFile } from 'node:fs/promises';
import { createServer } from 'node:http';
import { extname, join } from 'node:path';
import { fileURLToPath } from 'node:url';

const types = { '.html': 'text/html', '.js': 'text/javascript', '.png': 'image/png' };

export async function serve(folder) {
  const server = createServer(async (request, response) => {
    try {
      const { pathname } = new URL(request.url, 'http://localhost'); // resolves any ".."
      const body = await readFile(join(folder, pathname));
      response.writeHead(200, { 'Content-Type': types[extname(pathname)] ?? 'text/plain' });
      response.end(body);
    } catch {
      response.writeHead(404).end();
    }
  });
  await new Promise((listening) => server.listen(0, '127.0.0.1', listening));
  return { server, url: `http://127.0.0.1:${server.address().port}/index.html` };
}

if (process.argv[1] === fileURLToPath(import.meta.url)) {
  console.log(`Open ${(await serve(process.argv[2])).url}`);
}
