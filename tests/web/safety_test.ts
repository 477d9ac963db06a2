// Links from strangers, and lines that do not end. Every address here is this test's own server.
import assert from "node:assert/strict";
import { after, test } from "node:test";
import { asOutput } from "../../src/web/page/escapes.ts";
import { link, openSite, type Tab } from "./support.ts";

const site = await openSite();
after(() => site.close());

const onPage = (name: string, steps: (tab: Tab) => Promise<void>) => void test(name, () => site.inTab(steps));

const ENDLESS = "lua while true do end";
const progress = (tab: Tab) => tab.page.evaluate(() => localStorage.getItem("wavesh.progress"));

test("only the shell's own escapes reach the terminal", () => {
  assert.equal(asOutput("\x1b[1;31ma\x1b[0m\r\x1b[K\n"), "\x1b[1;31ma\x1b[0m\r\x1b[K\n");
  assert.equal(asOutput("\x1b[2J\x1b[8m\x1b]0;t\x07\x9b\u202e"), "␛[2J␛[8m␛]0;t␇\ufffd\ufffd");
});

onPage("text from a link or a file stays text", async (tab) => {
  const markup = "<img src=x id=made>";
  await tab.open(link([`lua print("${markup}\\27[2J")`, "# \x1b[31m"]) + `&launch=${markup}&view=program`);
  await tab.prompts(`${markup}␛[2J`);
  await tab.prompts("# ␛[31m");
  await tab.drop({ [`${markup}.s`]: `.error "${markup}"` });
  await tab.sees(".remark-line", markup);
  await tab.open(`#target=${markup}`);
  await tab.sees(".notice", markup);
  assert.equal(await tab.page.locator("#made").count(), 0);
});

onPage("the worker can reach neither the network nor the page", async (tab) => {
  await tab.open(link(["= {os.execute 'true', (pcall(io.popen, 'true')), package.loadlib('x', 'y')}"]));
  const asked: unknown[] = [];
  const note = ({ url }: { url?: string }) => asked.push(url);
  site.server.on("request", note).on("upgrade", note);
  // Even code that got out of WebAssembly, and ran as the worker, would be held.
  const reached = await tab.page.workers()[0]!.evaluate(async (url) => {
    const succeeds = (attempt: () => unknown) =>
      Promise.resolve()
        .then(attempt)
        .then(
          () => true,
          () => false,
        );
    const socket = () =>
      new Promise((onopen, onerror) => Object.assign(new WebSocket(url.replace("http", "ws")), { onopen, onerror }));
    return [
      await succeeds(() => fetch(url + "probe")),
      await succeeds(socket),
      "document" in self,
      "localStorage" in self,
    ];
  }, tab.url);
  site.server.off("request", note).off("upgrade", note);
  assert.deepEqual([reached, asked], [[false, false, false, false], []]);
});

onPage("a link's lines can neither read nor change the lessons' progress", async (tab) => {
  await tab.open("#lesson=lanes");
  await tab.fill("Your answer", "v_add_nc_u32 v0, v1, v2");
  const earned = await progress(tab);
  assert.match(earned ?? "", /lanes\//);
  const path = 'require("wavesh").file.state_path "progress"';
  const lines = [
    `s0 = io.open(${path}) and 1 or 2`,
    `lua io.open(${path}, "a"):write("wavesh progress, version 1\\ndpp/forged\\n"):close()`,
  ];
  await tab.open(link(lines) + "&lesson=lanes");
  assert.equal(await tab.value("s0"), "2");
  await tab.click("Hint");
  await tab.reload();
  await tab.click("Hint");
  await tab.sees(".lesson", "came from a link");
  assert.equal(await progress(tab), earned);
});

onPage("an endless line is stopped, and the work before it is kept", async (tab) => {
  await tab.open(link(["s0 = 1"]));
  await tab.type("lua kept = 41");
  for (const line of [ENDLESS, "lua while true do print(('x'):rep(100)) end"]) {
    await tab.send(line);
    await tab.click("Stop");
  }
  await tab.send("sweep v1=all --group of v_and_b32 v0, 1, v1");
  await tab.sees(".notice", /\d+%/);
  await tab.page.keyboard.press("Control+c");
  await tab.settle();
  await tab.type("lua os.exit(3)");
  await tab.type("s1 = kept + s0");
  assert.equal(await tab.value("s1"), "42");
});

onPage("a link with an endless line does not run it again on reload", async (tab) => {
  await tab.page.goto(tab.url + link(["s0 = 1", ENDLESS, "s1 = 2"]));
  await tab.sees(".notice", ENDLESS);
  await tab.reload();
  await tab.sees(".notice", "did not finish");
  assert.equal(await tab.value("s0"), "1");
  await tab.button("Run").click();
  await tab.click("Stop");
  await tab.click("Drop");
  await tab.type("s2 = s0 + 5");
  assert.equal(await tab.value("s2"), "6");
});

onPage("a link that replaces the page's commands cannot break the page", async (tab) => {
  const replace = (name: string, body: string) => `lua command { name = "${name}", run = function() ${body} end }`;
  await tab.open(link(["v_nop", replace("diagram", "return { inst = { text = '' }, rows = 1 }")]));
  await tab.sees("main .error", "cannot show");
  await tab.page.goto(tab.url + link([replace("diagram", "while true do end")]));
  await tab.click("Stop");
  await tab.click("Examples");
  await tab.click(/^Packed/);
  assert.equal(await tab.value("v0[0]"), "5.0, 100.0");
});
