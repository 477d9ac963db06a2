// The page's size, the time until it shows its example, and the time from a click to the page that answers it.
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { gzipSync } from "node:zlib";
import { SITE } from "../../src/web/tools/paths.ts";
import { openSite, type Tab } from "./support.ts";

const CLICKS = 40;

/** Until the shell has answered, and the page has been changed and laid out. */
function timeClicks(tab: Tab, selectors: string[]) {
  return tab.page.evaluate(
    async ([selectors, count]) => {
      const page = document.querySelector<HTMLElement>(".page")!;
      const times = [];
      for (let click = 0; click < count; click++) {
        await new Promise((done) => setTimeout(done, 100));
        const start = performance.now();
        await new Promise<void>((done) => {
          const observer = new MutationObserver(() => page.ariaBusy === "false" && done(observer.disconnect()));
          observer.observe(page, { attributeFilter: ["aria-busy"] });
          document.querySelector<HTMLElement>(selectors[click % selectors.length]!)!.click();
        });
        page.getBoundingClientRect();
        times.push(performance.now() - start);
      }
      return times.sort((a, b) => a - b);
    },
    [selectors, CLICKS] as const,
  );
}

const bit = (number: number) => [`.diagram [data-rove="${number}"]`];
const CASES: [title: string, example: RegExp, selectors: string[]][] = [
  ["a bit of v_pk_mul_f16", /^Packed/, bit(11)],
  ["a bit of DPP", /^DPP/, bit(40)],
  ["a bit of SDWA, wave64", /^SDWA/, bit(48)],
  ["a bit of an MFMA, 16 x 16 x 16", /^A matrix/, bit(61)],
  ["a step of a kernel, and back", /^A kernel/, ["[aria-label=step]", "[aria-label=back]"]],
];

const size = readdirSync(SITE).reduce((sum, name) => sum + gzipSync(readFileSync(join(SITE, name))).length, 0);
const site = await openSite();
await site.inTab(async (tab) => {
  await tab.open();
  const start = await tab.page.evaluate(() => performance.now());
  console.log(
    `The page: ${(size / 1e6).toFixed(2)} MB gzipped, and ${(start / 1000).toFixed(2)} s to its first screen`,
  );
  console.log("click".padEnd(32), "median, ms", " 9 in 10, ms");
  for (const [title, example, selectors] of CASES) {
    await tab.click("Examples");
    await tab.page.getByRole("dialog").getByRole("button", { name: example }).click();
    await tab.settle();
    const times = await timeClicks(tab, selectors);
    const at = (share: number) => times[CLICKS * share]!.toFixed(1);
    console.log(title.padEnd(32), at(0.5).padStart(10), at(0.9).padStart(12));
  }
});
await site.close();
