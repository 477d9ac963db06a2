// The site in Chromium, served by this process on localhost, and the WebAssembly shell without a page.
import assert from "node:assert/strict";
import { execSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { join } from "node:path";
import type * as Playwright from "playwright-core";
import { BUILD, WEB } from "../../src/web/tools/paths.ts";
import { serve } from "../../src/web/tools/server.ts";
import { type Factory, Machine } from "../../src/web/worker/machine.ts";

const { chromium } = createRequire(join(WEB, "package.json"))("playwright-core") as typeof Playwright;

let compiled: WebAssembly.Module | undefined;

/** `run` gives what a line prints, without colours. */
export async function openMachine(target = "gfx1100") {
  const factory = ((await import(join(BUILD, "wasm/wavesh.mjs"))) as { default: Factory }).default;
  compiled ??= await WebAssembly.compile(readFileSync(join(BUILD, "wasm/wavesh.wasm")));
  let output = "";
  const bridge = readFileSync(join(WEB, "worker/bridge.lua"), "utf8");
  const machine = await Machine.create(factory, compiled, bridge, (text) => (output += text)).catch((cause) => {
    throw new Error(output, { cause });
  });
  machine.resize(200, 50);
  machine.start({ target: { name: target }, files: new Map() });
  function run(line: string) {
    output = "";
    machine.run("click", line, "all");
    return output.replace(/\x1b\[[\d;]*m/g, "");
  }
  return { machine, run };
}

export const link = (lines: string[], target = "gfx1100") =>
  `#target=${target}&run=${encodeURIComponent(lines.join("\n"))}`;

/** A tab on the site, with the steps that tests share. */
export class Tab {
  readonly page: Playwright.Page;
  readonly url: string;
  readonly errors: string[] = [];

  constructor(page: Playwright.Page, url: string) {
    this.page = page;
    this.url = url;
    page.on("pageerror", (error) => this.errors.push(error.message));
  }

  /** Waits until the shell has answered everything, and the page has drawn it. */
  async settle() {
    do {
      await this.page.locator('.page[aria-busy="false"]').waitFor();
      await this.page.evaluate(() => new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done))));
    } while (await this.page.locator('.page[aria-busy="true"]').count());
  }

  async open(hash = "") {
    await this.page.goto("about:blank");
    await this.page.goto(this.url + hash);
    await this.settle();
  }

  async reload() {
    await this.page.reload();
    await this.settle();
  }

  button(name: string | RegExp) {
    return this.page.getByRole("button", { name, exact: true });
  }

  async click(name: string | RegExp) {
    await this.button(name).click();
    await this.settle();
  }

  async fill(label: string, text: string) {
    await this.page.getByLabel(label, { exact: true }).fill(text);
    await this.page.keyboard.press("Enter");
    await this.settle();
  }

  /** Replaces the editor's text. Playwright's `fill` selects through the document, which the editor may undo. */
  async edit(text: string) {
    await this.page.getByRole("textbox", { name: "Program" }).press("ControlOrMeta+a");
    await this.page.keyboard.insertText(text);
  }

  /** Types a line at the prompt, and does not wait for it. */
  async send(line: string) {
    await this.page.locator(".xterm-helper-textarea").focus();
    await this.page.keyboard.insertText(line);
    await this.page.keyboard.press("Enter");
  }

  async type(line: string) {
    await this.send(line);
    await this.settle();
  }

  /** Waits for a text in the part of the page that a selector names. */
  async sees(selector: string, text: string | RegExp) {
    const part = this.page.locator(selector);
    try {
      await part.filter({ hasText: text }).first().waitFor();
    } catch {
      assert.fail(`${selector} lacks ${String(text)}, and has: ${(await part.allInnerTexts()).join("\n")}`);
    }
  }

  prompts(text: string | RegExp) {
    return this.sees(".xterm-rows", text);
  }

  /** What the grid shows for a register, or for a lane of one. */
  value(place: string) {
    return this.page.locator(`.value[data-rove="${place}"]`).innerText();
  }

  async drop(files: Record<string, Uint8Array | string>) {
    const contents = Object.entries(files).map(([name, content]) => [name, [...Buffer.from(content)]] as const);
    const dataTransfer = await this.page.evaluateHandle((dropped) => {
      const transfer = new DataTransfer();
      for (const [name, bytes] of dropped) transfer.items.add(new File([new Uint8Array(bytes)], name));
      return transfer;
    }, contents);
    await this.page.dispatchEvent("main", "drop", { dataTransfer });
  }

  /** A script cannot make a folder's entry, so the browser does the dragging. */
  async dropFolder(folder: string) {
    const browser = await this.page.context().newCDPSession(this.page);
    const data = { items: [], files: [folder], dragOperationsMask: 1 };
    for (const type of ["dragEnter", "dragOver", "drop"] as const) {
      await browser.send("Input.dispatchDragEvent", { type, x: 300, y: 300, data });
    }
  }
}

export async function openSite() {
  const { server, url } = await serve(0);
  const browser = await chromium.launch({
    executablePath: process.env.CHROMIUM ?? execSync("command -v chromium", { encoding: "utf8" }).trim(),
    args: ["--disable-gpu", "--disable-quic"],
  });
  return {
    server,
    /** In a browser profile of its own, which is closed afterwards. Nothing in the page may throw. */
    async inTab(steps: (tab: Tab) => Promise<void>, options?: Playwright.BrowserContextOptions, at = url) {
      const context = await browser.newContext({ viewport: { width: 1440, height: 900 }, ...options });
      try {
        const tab = new Tab(await context.newPage(), at);
        await steps(tab);
        assert.deepEqual(tab.errors, []);
      } finally {
        await context.close();
      }
    },
    async close() {
      await browser.close();
      server.close();
    },
  };
}
