// The page's size, the time until it shows its example, and the time from a click to the page that answers it.
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { gzipSync } from "node:zlib";
import { SITE } from "../../src/web/tools/paths.ts";
import { openSite, type Tab } from "./support.ts";

const CLICKS = 30;

/** Until the shell has answered, and the page has been changed and laid out. */
function timeClicks(tab: Tab, selectors: string[]) {
  return tab.page.evaluate(
    async ([selectors, count]) => {
      const page = document.querySelector<HTMLElement>(".page")!;
      const times = [];
      for (let click = 0; click < count; click++) {
        await new Promise((done) => setTimeout(done, 60));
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

/** Gives a clock of the milliseconds for which the shell's thread and the page's have had a processor. */
async function processorClock({ page }: Tab) {
  const browser = await page.context().browser()!.newBrowserCDPSession();
  const { processInfo } = await browser.send("SystemInfo.getProcessInfo");
  const renderers = processInfo.filter(({ type }) => type === "renderer");
  return () => {
    const spent = { shell: 0, page: 0 };
    for (const { id } of renderers) {
      for (const thread of readdirSync(`/proc/${id}/task`)) {
        const read = (name: string) => readFileSync(`/proc/${id}/task/${thread}/${name}`, "utf8");
        try {
          const milliseconds = parseInt(read("schedstat")) / 1e6;
          if (thread === String(id)) spent.page += milliseconds;
          else if (read("comm").startsWith("DedicatedWorker")) spent.shell += milliseconds;
        } catch {
          // The thread has ended.
        }
      }
    }
    return spent;
  };
}

const bit = (number: number) => [`.diagram [data-rove="${number}"]`];
const CASES: [title: string, example: RegExp, selectors: string[]][] = [
  ["A bit of `v_pk_mul_f16`", /^Packed/, bit(11)],
  ["A bit of DPP", /^DPP/, bit(40)],
  ["A bit of SDWA, in wave64", /^SDWA/, bit(48)],
  ["A bit of a 16 x 16 x 16 MFMA", /^A matrix/, bit(61)],
  ["A step of a kernel", /^A kernel/, ["[aria-label=step]", "[aria-label=back]"]],
];
const HEADINGS = ["Click", "Median, ms", "9 in 10, ms", "The shell's CPU, ms", "The page's CPU, ms"];

const printRow = (cells: string[]) => console.log(`| ${cells.join(" | ")} |`);

const size = readdirSync(SITE).reduce((sum, name) => sum + gzipSync(readFileSync(join(SITE, name))).length, 0);
const site = await openSite();
await site.inTab(async (tab) => {
  await tab.open();
  const start = (await tab.page.evaluate(() => performance.now())) / 1000;
  console.log(`The site is ${(size / 1e6).toFixed(2)} MB gzipped, and shows its example in ${start.toFixed(1)} s.\n`);
  printRow(HEADINGS);
  printRow(HEADINGS.map(() => "---"));
  for (const [title, example, selectors] of CASES) {
    await tab.click("Examples");
    await tab.page.getByRole("dialog").getByRole("button", { name: example }).click();
    await tab.settle();
    const clock = await processorClock(tab);
    const before = clock();
    const times = await timeClicks(tab, selectors);
    const after = clock();
    const at = (share: number) => times[CLICKS * share]!;
    const mean = (thread: keyof typeof after) => (after[thread] - before[thread]) / CLICKS;
    printRow([title, ...[at(0.5), at(0.9), mean("shell"), mean("page")].map((time) => time.toFixed(0))]);
  }
});
await site.close();
