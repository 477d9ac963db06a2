// The parser of links: examples, its limits, and seeded fuzzing. FUZZ_SECONDS makes that go on for longer.
import assert from "node:assert/strict";
import { test } from "node:test";
import { bytesOf, emptyWork, readLink, VIEWS, type Work, writeLink } from "../../src/web/page/link.ts";
import { fileName } from "../../src/web/page/names.ts";
import { seeded } from "./random.ts";

/** As a browser hands it over. */
const viaAddress = (hash: string) => new URL(hash, "file:///").hash;

const FULL: Work = {
  target: { name: "gfx1100", wave: 64 },
  lines: ["v1 = lane % 2 + 1 ; é & # = %41", "", "print v1"],
  files: new Map([
    ["k.hsaco", Uint8Array.of(0, 251, 255)],
    ["course/GPUs/1-加法.lua", bytesOf("\ufeffreturn {}\r\n")],
  ]),
  view: "program",
  program: "k.hsaco",
  draft: "",
  launch: "x=f32[4]",
  lesson: "dpp",
  task: 2,
};

test("a link holds every part of the work", () => {
  assert.deepEqual(readLink(viaAddress(writeLink(FULL).hash)), { work: FULL });
});

test("a link that was typed by hand, or cut short, is read as far as it goes", () => {
  const { work, problem } = readLink(
    "#run=v1%20=%20lane%20%%202+1%0D%0Ap&data.k=A&text.../../x=1&wave=1e9&rnu=x&run=q",
  );
  assert.deepEqual([work.lines, [...work.files.keys()]], [["v1 = lane % 2+1", "p", "q"], ["_._.._x"]]);
  assert.match(problem!, /could not be read: data.k, wave, rnu$/);
});

test("a file with no name before its suffix is not part of a course", () => {
  assert.deepEqual([...readLink("#text.course/a/.lua=").work.files.keys()], ["course_a_.lua"]);
});

test("a link past a limit gives no work, and names the limit", () => {
  const files = (count: number) => Array.from({ length: count }, (_, index) => `text.${index}=`).join("&");
  for (const [within, past, limit] of [
    ["#draft=".padEnd(2 ** 21, "%41"), "#draft=".padEnd(2 ** 21 + 1, "%41"), "2,097,152 characters"],
    [`#run=${"%0A".repeat(9999)}`, `#run=${"%0A".repeat(10_000)}`, "10,000 lines"],
    [`#${files(100)}`, `#${files(101)}`, "100 files"],
  ] as const) {
    assert.equal(readLink(within).problem, undefined);
    assert.deepEqual(readLink(past), { work: emptyWork(), problem: `The link is over the limit of ${limit}.` });
  }
});

test("a link says what it leaves out, and never has a course's solutions", () => {
  const withFile = (name: string, size: number) =>
    writeLink({ ...emptyWork(), files: new Map([[name, bytesOf("x".repeat(size))]]) });
  assert.equal(withFile("a.s", 200_000).caveat, undefined);
  assert.match(withFile("a.s", 200_001).caveat!, /no room for a.s/);
  assert.deepEqual(withFile("course/a/solutions/b.s", 1), {
    hash: "#target=gfx1100",
    caveat: "It leaves out the course's solutions.",
  });
  assert.match(writeLink({ ...emptyWork(), lines: Array<string>(10_001).fill("") }).caveat!, /10,000 lines/);
});

const PIECES = [
  ...[
    "&",
    "=",
    "#",
    "%",
    "+",
    "/",
    ".",
    "..",
    "-",
    " ",
    "\0",
    "\n",
    "\r",
    "\\",
    "é",
    "\ufeff",
    "\u202e",
    "𝐀",
    "\ud835",
  ],
  ...["%0A", "%0D", "%00", "%26", "%3D", "%25", "%2F", "%EF%BB%BF", "%C3", "%ED%A0%80", "%F0%9D%90%80", "%ff", "%4"],
  ...["&run=", "&target=", "&wave=", "&view=", "&task=", "&program=", "&draft=", "&launch=", "&lesson=", "&__proto__="],
  ...["&text.", "&data.", "&text.course/", "course", "/solutions/", ".lua", ".s", "AA==", "64", "1e9", "program"],
  "x".repeat(98),
];

/** Runs the same cases every time, and then more for its half of FUZZ_SECONDS. */
function fuzz(name: string, check: (below: (limit: number) => number, text: (most: number) => string) => void) {
  test(name, (context) => {
    const end = performance.now() + (1000 * Number(process.env.FUZZ_SECONDS ?? 0)) / 2;
    let seed = 0;
    for (; seed < 3000 || performance.now() < end; seed++) {
      const below = seeded(seed);
      const text = (most: number) => Array.from({ length: below(most) }, () => PIECES[below(PIECES.length)]).join("");
      try {
        check(below, text);
      } catch (cause) {
        throw new Error(`seed ${seed} fails`, { cause });
      }
    }
    context.diagnostic(`${seed} cases`);
  });
}

function checkPaths(paths: string[]) {
  for (const path of paths) {
    assert.match(path, /^(course\/[^/]+\/(solutions\/)?)?[^/]+$/);
    for (const part of path.split("/")) assert.doesNotMatch(part, /^[.-]|[\s\p{C}"'\\;#]|.{101}/u);
    assert.ok(!paths.some((other) => other.startsWith(`${path}/`)), `${path} is also a folder`);
  }
}

fuzz("a damaged link gives safe names, and work that another link can hold", (below, text) => {
  let hash = below(2) ? writeLink(FULL).hash : `#${text(40)}`;
  for (let edits = below(6); edits > 0; edits--) {
    const at = below(hash.length + 1);
    hash = hash.slice(0, at) + text(5) + hash.slice(at + below(8));
  }
  const { work } = readLink(viaAddress(`#${hash}`.replace("##", "#")));
  checkPaths([...work.files.keys(), ...(work.program === undefined ? [] : [work.program])]);
  const again = writeLink(work);
  if (!again.caveat) assert.deepEqual(readLink(viaAddress(again.hash)), { work });
});

fuzz("any work comes back from its link, which needs no more escaping", (below, text) => {
  const whole = (most: number) => text(most).toWellFormed();
  const bytes = () => (below(2) ? bytesOf(text(9)) : Uint8Array.from({ length: below(9) }, () => below(256)));
  const work: Work = {
    target: { name: whole(3) },
    lines: Array.from({ length: below(4) }, () => whole(9).replace(/[\r\n]/g, "")),
    files: new Map(Array.from({ length: below(4) }, () => [fileName(text(6)), bytes()])),
    view: VIEWS[below(VIEWS.length)],
    draft: whole(9),
    launch: whole(9),
  };
  const { hash } = writeLink(work);
  assert.match(hash, /^#[\w%&=,:.~-]*$/);
  assert.deepEqual(readLink(hash), { work });
});
