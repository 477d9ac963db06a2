// The view of a program: its text or listing, the debugger's controls, and memory.
import { useEffect, useLayoutEffect, useRef, useState } from "preact/hooks";
import type { Diagnostic } from "../../worker/protocol.ts";
import { Editor, type Remark } from "../editor.ts";
import { debugLine, DRAFT, edit, programOf } from "../files.ts";
import { bytesOf } from "../link.ts";
import type { Checked, Finding, Listing, Place, Site } from "../results.ts";
import { errorOf, resultOf } from "../sight.ts";
import type { Workspace } from "../workspace.ts";
import { Memory } from "./memory.tsx";
import { Entry, FileButton, Message, type Props } from "./parts.tsx";

const PAUSE_BEFORE_CHECK_MS = 150;

/** What the editor shows: a source, whose places are lines, or a code object's listing, whose places are addresses. */
interface Page {
  text: string;
  addresses?: (number | undefined)[];
}

const hex = (address?: number) => (address === undefined ? "" : `0x${address.toString(16)}`);

function lineOf({ addresses }: Page, place?: Place) {
  return addresses ? (place && addresses.indexOf(place.address) + 1) || undefined : place?.line;
}

async function listingOf(workspace: Workspace, name: string): Promise<Page> {
  const answer = await workspace.ask(`wavesh dis ${name}`);
  const instructions = resultOf<{ listings: Listing[] }>(answer)?.listings.flatMap((listing) => listing.instructions);
  const lines = instructions?.flatMap(({ address, text, labels = [] }) => [
    ...labels.map((label) => ({ text: `${label}:`, address: undefined })),
    { text: `    ${text}`, address },
  ]) ?? [
    {
      text: `; ${errorOf(answer)?.message ?? "This is too long to list. At the prompt, list shows the code around the wave."}`,
      address: undefined,
    },
  ];
  return { text: lines.map(({ text }) => text).join("\n"), addresses: lines.map(({ address }) => address) };
}

const lineOfSite = (page: Page, { offset, line }: Site) => lineOf(page, { address: offset, line });

function gapRemark(page: Page, gap: Checked["gaps"][number]): Remark[] {
  const line = lineOfSite(page, gap);
  return line ? [{ line, severity: "note", message: "The checks stop here.", note: gap.message }] : [];
}

function findingRemark(page: Page, { severity, message, fix, first, second }: Finding): Remark[] {
  const line = lineOfSite(page, second);
  const cause = lineOfSite(page, first);
  const after = cause && cause !== line ? ` (see ${page.addresses ? hex(first.offset) : `line ${cause}`})` : "";
  return line
    ? [{ line, severity: severity === "fault" ? "warning" : "note", message: message + after, note: fix }]
    : [];
}

/** The assembler's errors and warnings, and then what the checks find on all paths. */
async function examine(workspace: Workspace, name: string, page: Page): Promise<Remark[]> {
  const { name: processor, wave } = workspace.status!.target;
  const namesTarget = page.addresses ?? page.text.includes(".amdgcn_target");
  const target = namesTarget ? "" : `-t ${processor}${wave ? ` --wave ${wave}` : ""}`;
  const remarks: Remark[] = [];
  if (!page.addresses) {
    await workspace.consult((shell) => shell.call("write", DRAFT, bytesOf(page.text)));
    for (const { severity, why } of (await workspace.ask(`wavesh asm ${target} ${DRAFT}`))?.diagnostics ?? []) {
      const place: Partial<Diagnostic> = why.file === DRAFT ? why : {};
      remarks.push({
        line: place.line ?? 1,
        column: place.column,
        length: place.length,
        severity,
        message: why.message,
        note: why.note,
      });
    }
    if (remarks.some(({ severity }) => severity === "error")) return remarks;
  }
  // A check that finds a fault fails, and still has its result.
  const answer = await workspace.ask(`wavesh check ${target} ${page.addresses ? name : DRAFT}`);
  const { findings = [], gaps = [] } = (answer?.results[0] ?? {}) as Partial<Checked>;
  return [
    ...remarks,
    ...findings.flatMap((finding) => findingRemark(page, finding)),
    ...gaps.flatMap((gap) => gapRemark(page, gap)),
  ];
}

const MOVES = [
  { line: "reverse-continue", label: "⇤ Reverse", key: "F8", isShifted: true },
  { line: "back", label: "← Back", key: "F10", isShifted: true },
  { line: "step", label: "Step →", key: "F10", isShifted: false },
  { line: "continue", label: "Continue ⇥", key: "F8", isShifted: false },
];

function Waves({ workspace }: Props) {
  const state = workspace.sight?.session?.waves;
  const current = state?.waves.find((wave) => wave.current);
  if (!state || !current) return null;
  return (
    <p class="facts" data-testid="stop">
      {state.waves.length > 1 && (
        <select
          aria-label="Wave"
          value={current.wave}
          onChange={({ currentTarget }) => void workspace.click(`wave ${currentTarget.value}`)}
        >
          {state.waves.map(({ wave }) => (
            <option value={wave}>
              wave {wave} of group {state.group}
            </option>
          ))}
        </select>
      )}
      <span>
        {current.state === "ended" ? "Ended" : current.place}, step {current.steps}
      </span>
    </p>
  );
}

export function Program({ workspace }: Props) {
  const { name, text } = programOf(workspace);
  const { status, sight, work } = workspace;
  const parent = useRef<HTMLDivElement>(null);
  const editor = useRef<Editor | undefined>(undefined);
  const [listing, setListing] = useState<Page>();
  const [remarks, setRemarks] = useState<Remark[]>([]);
  const page = text === undefined ? listing : { text };
  const isDebugged = status?.debugged === name && work.draft === undefined;
  const session = isDebugged ? sight?.session : undefined;
  const content = work.files.get(name);

  /** Starts afresh, with the breakpoints that the gutter shows. */
  function start(...then: string[]) {
    const places = editor.current?.breakpoints.map((line) => `break ${placeAt(line)}`) ?? [];
    return workspace.click(debugLine(workspace), ...places, ...then);
  }
  const placeAt = (line: number) => (page?.addresses ? hex(page.addresses[line - 1]) : String(line));
  const move = (line: string) => void (session ? workspace.click(line) : start(line));

  function toggle(line: number) {
    const points = session?.marked.filter((place) => page && lineOf(page, place) === line).map(({ point }) => point);
    if (points?.length) move(`delete ${points.join(" ")}`);
    else if (placeAt(line)) move(`break ${placeAt(line)}`);
  }
  const latest = useRef({ toggle, move });
  latest.current = { toggle, move };

  useEffect(() => {
    setListing(undefined);
    if (text === undefined) void listingOf(workspace, name).then(setListing);
  }, [name, text === undefined && content]);

  // The editor has the text first. Any other change, such as a dropped file, makes a new editor.
  const shownListing = useRef<Page | undefined>(undefined);
  useLayoutEffect(() => {
    const isSame = editor.current?.text === page?.text.replace(/\r\n?/g, "\n") && shownListing.current === listing;
    if (isSame) return;
    editor.current?.destroy();
    shownListing.current = listing;
    setRemarks([]);
    editor.current =
      page &&
      new Editor(parent.current!, {
        text: page.text,
        labels: page.addresses?.map(hex),
        onEdit: (draft) => edit(workspace, draft),
        onBreakpoint: (line) => latest.current.toggle(line),
        complete: (before) => workspace.consult((shell) => shell.call("complete", before)),
      });
  }, [text, listing]);
  useLayoutEffect(() => () => editor.current?.destroy(), []);

  useEffect(() => {
    let isWanted = true;
    const check = () =>
      page && status && void examine(workspace, name, page).then((found) => isWanted && setRemarks(found));
    const timer = setTimeout(check, PAUSE_BEFORE_CHECK_MS);
    return () => ((isWanted = false), clearTimeout(timer));
  }, [page?.text, status?.target.name, status?.target.wave]);

  useLayoutEffect(() => {
    if (!page || !editor.current) return;
    const ofRun = session ? (sight?.findings ?? []).flatMap((finding) => findingRemark(page, finding)) : [];
    const hasEnded = session?.waves.waves.some(({ current, state }) => current && state === "ended");
    editor.current.mark({
      remarks: [
        ...remarks,
        ...ofRun.filter((found) => !remarks.some(({ line, note }) => line === found.line && note === found.note)),
      ],
      breakpoints: session?.marked.flatMap((place) => lineOf(page, place) ?? []) ?? editor.current.breakpoints,
      current: hasEnded ? undefined : lineOf(page, session?.place),
    });
  }, [remarks, session, listing]);

  useEffect(() => {
    function press(event: KeyboardEvent) {
      const found = MOVES.find(({ key, isShifted }) => key === event.key && isShifted === event.shiftKey);
      if (!found) return;
      event.preventDefault();
      latest.current.move(found.line);
    }
    addEventListener("keydown", press);
    return () => removeEventListener("keydown", press);
  }, []);

  const error = errorOf(workspace);
  function advice() {
    if (status?.debugged === name && !isDebugged) return "The text has changed. Debug starts it afresh.";
    if (error && !work.launch)
      return "A kernel's arguments go in the box above, such as x=f32[64] 2.0 --group-size 64.";
    return "Click a line's number, or press F9, for a breakpoint.";
  }
  return (
    <>
      <div class="toolbar">
        <button class="primary" onClick={() => void start()}>
          {session ? "Restart" : "Debug"}
        </button>
        <div class="joined" role="group" aria-label="Moves">
          {MOVES.map(({ line, label, key, isShifted }) => (
            <button
              aria-label={line}
              title={`${line} (${isShifted ? "Shift+" : ""}${key})`}
              disabled={isShifted && !session}
              onClick={() => move(line)}
            >
              {label}
            </button>
          ))}
        </div>
        {session && <Waves workspace={workspace} />}
      </div>
      <section class="card source" aria-label="Source">
        <header>
          <b class="code">{name}</b>
          <Entry
            label="Kernel and arguments"
            value={work.launch ?? ""}
            placeholder="Kernel and arguments, such as out=f32[64] --group-size 64"
            onInput={(launch) => workspace.amend({ launch: launch || undefined })}
            onEnter={() => void start()}
          />
          <FileButton workspace={workspace} label="Open…" />
        </header>
        <div ref={parent} class="editor" />
        <div aria-live="polite">{error && <Message severity="error" message={error.message} note={error.note} />}</div>
        <p class="caption">{advice()}</p>
      </section>
      {sight?.memory && <Memory workspace={workspace} sight={sight} />}
    </>
  );
}
