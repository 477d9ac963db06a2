// The bar at the top, and the notices under it.
import { useEffect, useState } from "preact/hooks";
import * as address from "../address.ts";
import { asText } from "../escapes.ts";
import { EXAMPLES } from "../examples.ts";
import { download, programOf } from "../files.ts";
import { bytesOf, VIEWS, writeLink } from "../link.ts";
import { isOfCourse } from "../names.ts";
import type { Prompt } from "../terminal.ts";
import { toggleTheme } from "../theme.ts";
import { Menu, type Props } from "./parts.tsx";

function TargetChoice({ workspace }: Props) {
  const { status, targets } = workspace;
  if (!status) return null;

  /** The registers and the instruction come along. */
  async function change(words: string) {
    const text = workspace.view === "instruction" && workspace.sight?.diagram?.inst.text;
    await workspace.click(`target ${words} --keep`);
    if (text && !workspace.sight?.diagram) await workspace.enter(text);
  }

  return (
    <div class="joined">
      <select
        aria-label="Target"
        value={status.target.name}
        onChange={({ currentTarget }) => void change(currentTarget.value)}
      >
        {[...Map.groupBy(targets, ({ family }) => family)].map(([family, members]) => (
          <optgroup label={family}>
            {members.map(({ name }) => (
              <option value={name}>
                {name} · {family}
              </option>
            ))}
          </optgroup>
        ))}
      </select>
      <select
        aria-label="Wave size"
        value={status.lanes}
        onChange={({ currentTarget }) => void change(`${status.target.name} ${currentTarget.value}`)}
      >
        {[32, 64].map((lanes) => (
          <option value={lanes}>wave{lanes}</option>
        ))}
      </select>
    </div>
  );
}

export function Header({ workspace }: Props) {
  const { work } = workspace;

  async function copyLink() {
    address.keep(workspace.visit);
    address.flush();
    const { caveat = "" } = writeLink(work);
    try {
      await navigator.clipboard.writeText(location.href);
      workspace.tell(`The link is copied. ${caveat}`);
    } catch {
      workspace.tell(`Copy the address from the browser's bar: it holds the work. ${caveat}`);
    }
  }

  const files = new Map([...work.files].filter(([name]) => !isOfCourse(name)));
  if (work.draft !== undefined) files.set(programOf(workspace).name, bytesOf(work.draft));

  return (
    <header class="top">
      <b class="brand code">wavesh</b>
      <nav aria-label="Views">
        {VIEWS.map((view) => (
          <button aria-current={view === workspace.view} onClick={() => workspace.amend({ view })}>
            {view[0]!.toUpperCase() + view.slice(1)}
          </button>
        ))}
      </nav>
      <TargetChoice workspace={workspace} />
      <div class="actions">
        <Menu
          label="Examples"
          items={EXAMPLES.map((example) => ({
            title: example.title,
            action: () => void workspace.open({ work: example.work(), isOwn: true, held: [], isExample: true }),
          }))}
        />
        {files.size > 0 && (
          <Menu
            label="Save"
            items={[...files].map(([title, content]) => ({ title, action: () => download(title, content) }))}
          />
        )}
        <button disabled={!workspace.status?.can_undo} onClick={() => void workspace.click("undo")}>
          Undo
        </button>
        <button onClick={() => void copyLink()}>Copy link</button>
        <button aria-label="Switch between light and dark" title="Light or dark" class="theme" onClick={toggleTheme} />
      </div>
    </header>
  );
}

function Running({ workspace, prompt, since, line }: Props & { prompt: Prompt; since: number; line?: string }) {
  const [now, setNow] = useState(performance.now());
  useEffect(() => {
    const timer = setInterval(() => setNow(performance.now()), 200);
    return () => clearInterval(timer);
  }, []);
  return (
    <div class="notice running" role="status">
      <span class="grows">
        Busy for {Math.max(Math.floor((now - since) / 1000), 0)} s:{" "}
        <span class="code">{prompt.progress || asText(line ?? "").slice(0, 200)}</span>
      </span>
      <button class="primary" onClick={() => workspace.stop()}>
        Stop
      </button>
    </div>
  );
}

export function Notices({ workspace, prompt }: Props & { prompt: Prompt }) {
  const { running, notice, visit } = workspace;
  const { held } = visit;
  return (
    <div class="notices">
      {running && <Running workspace={workspace} prompt={prompt} since={running.since} line={running.line} />}
      {held.length > 0 && !running && (
        <div class="notice" role="status">
          <span class="grows">
            This line did not finish, so it {held.length > 1 ? `and the ${held.length - 1} after it have` : "has"} not
            run: <span class="code">{asText(held[0]!).slice(0, 200)}</span>
          </span>
          <button onClick={() => void workspace.release(true)}>Run</button>
          <button onClick={() => void workspace.release(false)}>Drop</button>
        </div>
      )}
      {notice && (
        <div class="notice" role="status">
          <span class="grows">{notice}</span>
          <button class="quiet" aria-label="Dismiss" onClick={() => workspace.tell()}>
            ×
          </button>
        </div>
      )}
    </div>
  );
}
