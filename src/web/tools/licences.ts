// The notices of all that the site bundles.
import { execFileSync } from "node:child_process";
import { existsSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { BUILD, TOP, WEB } from "./paths.ts";

const read = (...parts: string[]) => readFileSync(join(...parts), "utf8").trim();

const PREFACE = `wavesh's page bundles the software below. The C libraries are Debian's source packages, in the versions
that are named, unchanged. libelf and libdw, of elfutils, are used under the GNU Lesser General Public License, version 3.
To link the page with other versions of them, change them in build-web/sources of wavesh's source, and run ./dev web.`;

/** `inputs` are the paths of the files in the page's bundle. */
export function licences(inputs: string[]) {
  const notices = new Map([["wavesh", read(TOP, "LICENSE")]]);

  for (const folder of new Set(inputs.flatMap((path) => /^node_modules\/(@[^/]+\/)?[^/]+/.exec(path)?.[0] ?? []))) {
    const { name, version } = JSON.parse(read(WEB, folder, "package.json")) as Record<string, string>;
    notices.set(
      `${name} ${version}`,
      read(
        WEB,
        folder,
        readdirSync(join(WEB, folder)).find((file) => /^licen[cs]e/i.test(file))!,
      ),
    );
  }

  const emscripten = execFileSync("em-config", ["EMSCRIPTEN_ROOT"], { encoding: "utf8" }).trim();
  notices.set("Emscripten", read(emscripten, "LICENSE"));
  notices.set("musl", read(emscripten, "system/lib/libc/musl/COPYRIGHT"));
  notices.set("compiler-rt", read(emscripten, "system/lib/compiler-rt/LICENSE.TXT"));
  notices.set("dkjson", read("/usr/share/doc/lua-dkjson/copyright"));

  for (const folder of readdirSync(join(BUILD, "sources"))) {
    const path = join(BUILD, "sources", folder, "debian/copyright");
    if (existsSync(path)) notices.set(folder, read(path));
  }
  // Debian's notices only point to these.
  for (const name of ["GPL-2", "GPL-3", "LGPL-3"]) notices.set(name, read("/usr/share/common-licenses", name));

  return [PREFACE, ...[...notices].map(([name, text]) => `${"=".repeat(79)}\n${name}\n\n${text}`), ""].join("\n\n");
}
