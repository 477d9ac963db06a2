// Serves the site on localhost, as the plainest web host would. Run by itself, it takes a port.
import { readdirSync, readFileSync } from "node:fs";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { extname, join } from "node:path";
import { SITE } from "./paths.ts";

const TYPES: Record<string, string> = { ".html": "text/html", ".js": "text/javascript", ".css": "text/css" };

export async function serve(port: number) {
  const server = createServer(({ url = "" }, response) => {
    const name = url.slice(1).split("?")[0] || "index.html";
    if (!readdirSync(SITE).includes(name)) return response.writeHead(404).end();
    response.writeHead(200, { "Content-Type": `${TYPES[extname(name)] ?? "text/plain"}; charset=utf-8` });
    return response.end(readFileSync(join(SITE, name)));
  });
  await new Promise<void>((resolve) => server.listen(port, "127.0.0.1", resolve));
  return { server, url: `http://127.0.0.1:${(server.address() as AddressInfo).port}/` };
}

if (import.meta.main) console.log(`The page is at ${(await serve(Number(process.argv[2] ?? 8000))).url}`);
