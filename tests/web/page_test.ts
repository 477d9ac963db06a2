// The page, as a user drives it. Expected values are worked out by hand from the manuals' encodings.
import assert from "node:assert/strict";
import { mkdirSync, mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { basename, join } from "node:path";
import { after, test } from "node:test";
import { pathToFileURL } from "node:url";
import { gzipSync } from "node:zlib";
import { SITE, TOP } from "../../src/web/tools/paths.ts";
import { link, openSite, type Tab } from "./support.ts";

const site = await openSite();
const scratch = mkdtempSync(join(tmpdir(), "wavesh-"));
after(() => site.close());
after(() => rmSync(scratch, { recursive: true }));

const onPage = (name: string, steps: (tab: Tab) => Promise<void>) => void test(name, () => site.inTab(steps));

const PACKED = link(["v1 = f16x2(1, 2)", "v2 = f16x2(10, 20)", "v_pk_add_f16 v0, v1, v2"]);
const instruction = (tab: Tab) => tab.page.getByRole("combobox", { name: "Instruction" });

test("the site is at most 2 MB gzipped, and carries its licences", () => {
  const size = readdirSync(SITE).reduce((sum, name) => sum + gzipSync(readFileSync(join(SITE, name))).length, 0);
  assert.ok(size <= 2_000_000, `${size} bytes`);
  const notices = readFileSync(join(SITE, "licences.txt"), "utf8");
  for (const name of ["preact", "@xterm/xterm", "@codemirror/view", "musl", "elfutils", "lua5.4", "dkjson"]) {
    assert.match(notices, new RegExp(`^=+\n${name}`, "m"));
  }
});

test("opened from a file, the first screen is a worked example", () =>
  site.inTab(
    async (tab) => {
      await tab.open();
      assert.equal(await tab.value("v0[0]"), "5.0, 100.0");
      await tab.click(/^Bit 11,/);
      await tab.reload();
      assert.equal(await tab.value("v0[0]"), "10.0, 100.0");
    },
    {},
    pathToFileURL(join(SITE, "index.html")).href,
  ));

onPage("a click flips a bit, everything follows, and the prompt has its line", async (tab) => {
  await tab.open(PACKED);
  assert.equal(await tab.value("v0[7]"), "11.0, 22.0");
  await tab.click(/^Bit 11,/);
  assert.equal(await instruction(tab).inputValue(), "v_pk_add_f16 v0, v1, v2 op_sel:[1,0]");
  await tab.sees("[data-testid=hex]", "cc0f4800 18020501");
  await tab.sees(".steps", "v0.lo = v1.hi (2.0) + v2.lo (10.0) = 12.0");
  await tab.sees(".value.changed", "12.0, 22.0");
  await tab.prompts("gfx1100> flip 11");
  assert.equal(await tab.page.locator(".wires .bar").first().locator(".slice", { hasText: "15:0" }).count(), 0);
  await tab.click("Undo");
  assert.equal(await tab.value("v0[7]"), "11.0, 22.0");
});

onPage("a field offers its settings, and an operand lights its bits", async (tab) => {
  await tab.open(link(["v1 = f32(3)", "v_add_f32 v0, v1, v1"]));
  await tab.page.locator(".phrase", { hasText: "v0" }).hover();
  const lit = () => tab.page.locator(".bits .lit").evaluateAll((bits) => bits.map((bit) => bit.dataset.rove));
  assert.deepEqual(await lit(), ["24", "23", "22", "21", "20", "19", "18", "17"]);
  await tab.click("Field src0");
  await tab.fill("Value of src0", "0.5");
  assert.equal(await tab.value("v0[0]"), "3.5");
  await tab.click("Field op");
  await tab.click(/ v_mul_f32$/);
  assert.equal(await tab.value("v0[0]"), "1.5");
});

onPage("an instruction shows as it is typed, completes, and runs once", async (tab) => {
  await tab.open(link(["v1 = f32(2)"]));
  await instruction(tab).pressSequentially("v_fmac_f3");
  await tab.page.getByRole("option", { name: "v_fmac_f32", exact: true }).click();
  await instruction(tab).pressSequentially(" v0, v1");
  await tab.sees(".under-input .error", /missing/);
  await instruction(tab).pressSequentially(", v1");
  await tab.sees(".steps", "= 4.0");
  await tab.page.keyboard.press("Enter");
  await tab.settle();
  await tab.reload();
  assert.equal(await tab.value("v0[0]"), "4.0");
});

onPage("another target keeps the registers and the instruction", async (tab) => {
  await tab.open(link(["v1 = 0x4c", "v_cvt_f32_fp8 v0, v1"], "gfx942"));
  assert.equal(await tab.value("v0[0]"), "3.0");
  await tab.page.getByLabel("Target").selectOption("gfx950");
  await tab.sees('[data-rove="v0[63]"]', "6.0");
  await tab.page.getByLabel("Target").selectOption("gfx900");
  await tab.sees(".under-input .error", "gfx900");
});

onPage("one click gives a sweep, or the table across targets", async (tab) => {
  await tab.open(PACKED);
  await tab.click("sweep op_sel");
  assert.deepEqual(await tab.page.locator(".rows td b").allInnerTexts(), [
    "(11.0, 22.0)",
    "(12.0, 22.0)",
    "(21.0, 22.0)",
    "(22.0, 22.0)",
  ]);
  await tab.click("Set op_sel to 3");
  assert.equal(await tab.value("v0[0]"), "22.0, 22.0");
  await tab.click("sweep v1");
  await tab.page.locator(".rows .link").first().click();
  await tab.prompts("again --instead");
  await tab.click("across");
  await tab.sees(".rows tr", /gfx600.*no such instruction/);
});

onPage("wires show which lane DPP reads", async (tab) => {
  await tab.open(link(["v1 = f32(lane)", "v_mov_b32_dpp v0, v1 row_shr:3"]));
  assert.equal(await tab.button("Lane 17 has no source").count(), 1);
  await tab.click("Lane 20 reads lane 17");
  await tab.sees(".wires .bar-name", "v1[17]");
});

onPage("a store shows LDS, and operands without a type have their columns", async (tab) => {
  await tab.open(link(["v1 = lane * 4", "v2 = lane + 7", "ds_store_b32 v1, v2 offset:4"]));
  await tab.sees(".memory tr", /^0x0078910111213$/);
  await tab.fill("Instruction", "buffer_load_b128 v[4:7], off, s[0:3], 0");
  await tab.sees(".lanes thead", "v7");
});

onPage("registers are edited in any type, bit by bit too, under EXEC", async (tab) => {
  await tab.open(link(["v1 = f32(1)", "v_fmac_f32 v0, v1, v1"]));
  await tab.click("v1[3] is 1.0");
  await tab.fill("Value of v1[3]", "1.5");
  assert.deepEqual([await tab.value("v0[3]"), await tab.value("v0[4]")], ["2.25", "1.0"]);
  await tab.click("Bit 23, of the exponent");
  await tab.sees(".float .exact", "0.75");
  await tab.page.getByLabel("Type of v1").selectOption("u8x4");
  await tab.sees('[data-rove="v1[3]"]', "0, 0, 64, 63");
  await tab.fill("Value of v1[3]", "1, 2, 3, 400");
  await tab.sees(".inspector .error", "400 does not fit");
  await tab.click("Lane 4 in EXEC");
  await tab.sees('.off [data-rove="v0[4]"]', "0.0");
  await tab.fill("Show or set a register", "s9 = 41 + 1");
  assert.equal(await tab.value("s9"), "42");
});

onPage("pointing at a matrix element shows where it is and what feeds it", async (tab) => {
  await tab.open(link(["v_mfma_f32_16x16x16_f16 v[0:3], v[4:5], v[6:7], 0"], "gfx942"));
  await tab.fill("Fill A", "row");
  await tab.fill("Fill B", "1");
  await tab.page.locator('[data-rove="D[5][2]"]').hover();
  await tab.sees(".whereabouts", "D[5][2] = 80 is in v1 bits 31:0, lane 18");
  await tab.sees(".whereabouts", "A from v4, v5 in lanes 5, 21, 37, 53");
  assert.equal(await tab.page.locator(".matrix .lit").count(), 32);
  await tab.fill("Fill A", "row == 0 and 1234 or 1 / 3");
  await tab.sees('[data-rove="A[0][0]"]', /^ +1234$/);
  await tab.sees('[data-rove="A[1][0]"]', /^ ≈0.333$/);
});

onPage("the editor shows errors and findings in place, and keeps a draft", async (tab) => {
  await tab.open("#target=gfx1100&view=program");
  await tab.edit("s_nop 0\nv_add_f33 v0, v1, v2");
  await tab.sees(".cm-line:nth-child(2) + .remark-line", "v_add_f32");
  await tab.edit("global_load_b32 v0, v[2:3], off\nv_mov_b32 v1, v0\ns_endpgm");
  await tab.sees(".cm-line:nth-child(2) + .remark-line", "s_waitcnt vmcnt(0)");
  await tab.reload();
  await tab.sees(".cm-content", "global_load_b32");
  await tab.edit("s_nop 0\ns_branch 100");
  await tab.sees(".cm-line:nth-child(2) + .remark-line", "leads outside the code");
});

onPage("a dropped kernel steps both ways, with breakpoints, LDS and buffers", async (tab) => {
  await tab.open();
  await tab.drop({ "my kernel.s": readFileSync(join(TOP, "examples/neighbours.s")) });
  await tab.sees(".here", "s_load_b64");
  await tab.fill("Kernel and arguments", "out=u32[64] --group-size 64");
  await tab.page.locator(".cm-gutterElement", { hasText: /^16$/ }).click();
  await tab.click("continue");
  await tab.sees(".here", "v_add_nc_u32 v3, v3, v4");
  await tab.sees(".memory tr", /^0x2089101112131415$/);
  await tab.click("step");
  assert.equal(await tab.value("v3[5]"), "42");
  await tab.click("back");
  await tab.reload();
  assert.equal(await tab.value("v3[5]"), "5");
  await tab.page.locator(".cm-gutterElement.breakpoint").click();
  await tab.click("continue");
  await tab.click("out");
  await tab.sees(".memory tr", /^\[0\]128136/);
});

onPage("an edited program starts afresh with its breakpoints, and its link replays that", async (tab) => {
  await tab.open("#target=gfx942&view=program");
  await tab.edit("s_mov_b32 s0, 1\ns_mov_b32 s1, 2\ns_endpgm");
  await tab.page.keyboard.press("F9");
  await tab.settle();
  await tab.click("continue");
  await tab.page.getByRole("textbox", { name: "Program" }).press("Control+Home");
  await tab.page.keyboard.insertText("s_mov_b32 s2, 3\n");
  await tab.click("continue");
  await tab.click("Copy link");
  await tab.open(new URL(tab.page.url()).hash);
  await tab.sees("[data-testid=stop]", "program.s:4, step 3");
  assert.equal(await tab.value("s2"), "3");
});

for (const name of ["linked", "compressed"]) {
  onPage(`a dropped code object loads: ${name}`, async (tab) => {
    await tab.open();
    await tab.drop({ "k.hsaco": readFileSync(join(TOP, "tests/fuzz/seeds/loader", name)) });
    await tab.sees(".source .error", "k(int*, int*, int)");
    await tab.fill("Kernel and arguments", "a=i32[64] 256 3");
    await tab.click("step");
    await tab.reload();
    await tab.sees(".here", "s_getpc_b64");
  });
}

onPage(
  "a dropped file does not keep the last one's arguments, and a kernel without LDS shows a buffer",
  async (tab) => {
    const kernel = `.amdgcn_target "amdgcn-amd-amdhsa--gfx1100"
    k: s_endpgm
    .rodata
    .amdhsa_kernel k
    .amdhsa_next_free_vgpr 1
    .amdhsa_next_free_sgpr 2
    .end_amdhsa_kernel`;
    await tab.open();
    await tab.drop({ "none.s": kernel });
    await tab.sees(".source", "none.s");
    await tab.fill("Kernel and arguments", "out=u32[3]");
    await tab.sees(".memory tr", /^\[0\]000$/);
    await tab.drop({ "next.s": "s_endpgm" });
    await tab.sees(".source", "next.s");
    assert.equal(await tab.page.getByLabel("Kernel and arguments").inputValue(), "");
  },
);

const LAPTOP = { viewport: { width: 1280, height: 800 } };
const WIDE_DPP = link(["v1 = f32(lane)", "exec = lane < 60", "v_add_f32 v0, v1, v1 row_shr:1"], "gfx942");

test("on a laptop, a dword has one row, all 64 lanes show, and a link's output fits the prompt", () =>
  site.inTab(async (tab) => {
    await tab.open(WIDE_DPP);
    const box = async (name: RegExp) => (await tab.button(name).boundingBox())!;
    const [first, last, lane] = [await box(/^Bit 63,/), await box(/^Bit 32,/), await box(/^Lane 63 (has|reads)/)];
    assert.equal(last.y, first.y);
    assert.ok(lane.x + lane.width <= last.x + last.width + 1);
    const columns = "wavesh.system.terminal_size(io.stdout)";
    await tab.open(link([`lua first = ${columns}`]));
    await tab.type(`= "narrower by " .. first - ${columns}`);
    await tab.prompts(/narrower by 0/);
  }, LAPTOP));

onPage("the prompt grows only for a long answer that no view shows", async (tab) => {
  const isTall = async () => (await tab.button("Smaller").count()) === 1;
  await tab.open(WIDE_DPP);
  await tab.type("v_mul_f32 v2, v1, v1");
  assert.equal(await isTall(), false);
  await tab.type("help");
  assert.equal(await isTall(), true);
  await tab.click(/^Bit 17,/);
  assert.equal(await isTall(), false);
  await tab.click("Larger");
  await tab.click(/^Bit 17,/);
  assert.equal(await isTall(), true);
});

onPage("the prompt shares the state, completes, recalls, and takes programs", async (tab) => {
  await tab.open(link([]));
  await tab.type("s0 = 5");
  assert.equal(await tab.value("s0"), "5");
  await tab.page.keyboard.type("expl");
  await tab.page.keyboard.press("Tab");
  await tab.prompts("> explain");
  await tab.page.keyboard.press("Control+u");
  await tab.page.keyboard.press("ArrowUp");
  await tab.page.keyboard.type("0\n");
  await tab.sees('[data-rove="s0"]', "50");
  for (const line of ["again: s_sub_u32 s0, s0, 7", "s_cbranch_scc0 again", "end"]) await tab.type(line);
  await tab.reload();
  assert.equal(await tab.value("s0"), "4294967290");
});

onPage("a file that a line writes can be saved", async (tab) => {
  await tab.open(PACKED);
  await tab.type("sweep op_sel -o table.csv");
  await tab.click("Save");
  const [download] = await Promise.all([tab.page.waitForEvent("download"), tab.click("table.csv")]);
  assert.equal(
    readFileSync(await download.path(), "utf8")
      .trim()
      .split("\n").length,
    5,
  );
});

onPage("Back returns from an example to the work", async (tab) => {
  await tab.open(PACKED);
  await tab.click(/^Bit 11,/);
  for (const title of [/^DPP/, /^SDWA/, /fp8/, /^A matrix/, /^A kernel/]) {
    await tab.click("Examples");
    await tab.page.getByRole("dialog").getByRole("button", { name: title }).click();
    await tab.settle();
    assert.equal(await tab.page.locator(".error, .notice").count(), 0, String(title));
    await tab.page.goBack();
    await tab.sees('[data-rove="v0[0]"]', "12.0, 22.0");
  }
});

onPage("a lesson judges answers, and progress is kept", async (tab) => {
  await tab.open();
  await tab.click("Lessons");
  await tab.click(/Waves, lanes and EXEC/);
  await tab.sees(".lesson h1:focus", "Waves");
  await tab.fill("Your answer", "v_or_b32 v0, v1, v2");
  await tab.sees(".exercise", "Not yet");
  await tab.page.getByLabel("Your answer").fill("v_frobnicate v0");
  await tab.click("Judge this answer");
  await tab.sees(".exercise", "unknown instruction 'v_frobnicate'");
  await tab.fill("Instruction", "v_add_nc_u32 v0, v1, v2");
  await tab.click("Judge the instruction");
  await tab.sees(".exercise", /Right.*Exercise 2/);
  await tab.reload();
  await tab.sees(".exercise", "Exercise 2");
  await tab.open("#view=lessons");
  await tab.sees(".course li", /Waves, lanes and EXEC1 of/);
});

onPage("a teacher's files are a course", async (tab) => {
  await tab.open();
  const exercise =
    'name = "copy", task = "Copy s0 to s1.", inputs = { s0 = "u32" }, outputs = { s1 = "u32" }, solution = "s_mov_b32 s1, s0"';
  await tab.drop({
    "moves.lua": `return { title = "Moving", target = "gfx942", text = "Hello.", exercises = { { ${exercise} } } }`,
  });
  await tab.click(/Moving/);
  await tab.fill("Your answer", "s_or_b32 s1, s0, 0");
  await tab.reload();
  await tab.click("Lessons");
  await tab.sees(".course li", /Moving1 of 1/);
});

/** A handout with one exercise, and the teacher's solution beside it. */
function writeCourse(title: string) {
  const folder = join(scratch, title);
  const exercise = `name = "double", task = "Set s1 to twice s0.", listing = "s_mov_b32 s1, s0", points = 3,
    inputs = { s0 = "u32" }, outputs = { s1 = "u32" }, cases = { { inputs = { s0 = 2 }, outputs = { s1 = 4 } } }`;
  mkdirSync(join(folder, "solutions"), { recursive: true });
  writeFileSync(
    join(folder, "1 Übung.lua"),
    `return { title = "Doubling", target = "gfx942", text = "Hello.", exercises = { { ${exercise} } } }`,
  );
  writeFileSync(join(folder, "solutions/double.s"), "s_lshl_b32 s1, s0, 1");
  writeFileSync(join(folder, "notes.txt"), "Not a lesson.");
  return folder;
}

async function chooseFolder(tab: Tab, folder: string) {
  await tab.click("Lessons");
  const [chooser] = await Promise.all([tab.page.waitForEvent("filechooser"), tab.click(/folder of lessons/)]);
  await chooser.setFiles(folder);
  await tab.sees(".course h1", basename(folder));
}

onPage("a teacher's folder judges by its solutions, and has its own progress", async (tab) => {
  await tab.open();
  await chooseFolder(tab, writeCourse("Spring term"));
  await tab.click(/Doubling/);
  await tab.sees(".exercise", /3 points.*s_mov_b32 s1, s0/);
  await tab.fill("Your answer", "s_mul_i32 s1, s0, s0");
  await tab.sees(".exercise", "Not yet");
  await tab.click("Open it in the editor");
  await tab.sees(".source", /double\.s.*s_mov_b32 s1, s0/);
  await tab.edit("s_add_u32 s1, s0, s0");
  await tab.click("Judge the program");
  await tab.sees(".exercise", /Right\..*proved/);
  await tab.click("Lessons");
  await tab.sees(".course li", /Doubling1 of 1/);
  await chooseFolder(tab, writeCourse("Autumn term"));
  await tab.sees(".course li", /Doubling0 of 1/);
});

onPage("a link to a course has no solutions, and keeps progress once it is trusted", async (tab) => {
  await tab.open();
  await tab.dropFolder(writeCourse("Homework"));
  await tab.sees(".course li", /Doubling/);
  await tab.click("Copy link");
  await tab.sees(".notice", "leaves out the course's solutions");
  await tab.open(new URL(tab.page.url()).hash);
  await tab.click("Trust it with my progress");
  await tab.click(/Doubling/);
  await tab.fill("Your answer", "s_mul_i32 s1, s0, s0");
  await tab.sees(".exercise", "Right so far");
  await tab.click("Lessons");
  await tab.sees(".course li", /Doubling1 of 1/);
});

onPage("a lesson with a mistake says what it is", async (tab) => {
  await tab.open();
  await tab.drop({ "a.lua": 'return { titel = "A" }' });
  await tab.sees(".course .error", /unknown key 'titel'.*title/);
});

onPage("it works from the keyboard alone", async (tab) => {
  const { keyboard } = tab.page;
  const focused = () => tab.page.evaluate(() => document.activeElement?.getAttribute("aria-label") ?? "");
  async function tabTo(name: RegExp) {
    for (let presses = 0; !name.test(await focused()); presses++) {
      assert.ok(presses < 40, `Tab does not reach ${name}`);
      await keyboard.press("Tab");
    }
  }
  async function press(...keys: string[]) {
    for (const key of keys) await keyboard.press(key).then(() => tab.settle());
  }
  await tab.open(PACKED);
  await tabTo(/^Bit 31,/);
  while (!(await focused()).startsWith("Bit 11,")) await keyboard.press("ArrowRight");
  await press("Enter");
  assert.equal(await tab.value("v0[0]"), "12.0, 22.0");
  await press("ArrowDown", "Enter", "ArrowDown", "Enter");
  assert.equal(await tab.value("v0[0]"), "21.0, 22.0");
  assert.equal(await focused(), "Field op_sel");
  await tabTo(/^Follow lane 0/);
  await press("ArrowDown", "ArrowRight", "ArrowRight", "Enter");
  await keyboard.type("3, 4");
  await press("Enter", "Escape");
  assert.equal(await tab.value("v0[1]"), "23.0, 24.0");
  assert.match(await focused(), /^v1\[1\]/);
  await tabTo(/^Prompt/);
  await keyboard.press("Shift+Tab");
  assert.notEqual(await focused(), "Prompt");
});

test("no view is wider than a narrow screen", () =>
  site.inTab(
    async (tab) => {
      const matrix = link(["v_mfma_f32_32x32x8_f16 v[0:15], v[16:17], v[18:19], 0"], "gfx942");
      for (const hash of ["", matrix, WIDE_DPP, "#view=program", "#view=lessons", "#lesson=dpp"]) {
        await tab.open(hash);
        assert.equal(await tab.page.evaluate(() => document.documentElement.scrollWidth), 375, hash);
      }
    },
    { viewport: { width: 375, height: 700 } },
  ));
