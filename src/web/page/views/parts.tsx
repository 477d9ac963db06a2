// Small pieces that several views use.
import type { ComponentChildren } from "preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { takeFiles } from "../files.ts";
import type { Workspace } from "../workspace.ts";
import { Roving } from "./roving.tsx";

export interface Props {
  workspace: Workspace;
}

export const classes = (...names: (string | false | undefined)[]) => names.filter(Boolean).join(" ");

const HUES = 6;
export const hue = (index: number) => `hue${index % HUES}`;

/** No wave has more, whatever a link's shell claims. */
export const laneNumbers = (lanes: number) => Array.from({ length: Math.min(lanes, 64) }, (_, lane) => lane);

export function Card(props: { title: string; aside?: ComponentChildren; class?: string; children: ComponentChildren }) {
  return (
    <section class={classes("card", props.class)} aria-label={props.title}>
      <header>
        <h2>{props.title}</h2>
        {props.aside}
      </header>
      {props.children}
    </section>
  );
}

export function Message(props: { severity: string; message: string; note?: string }) {
  return (
    <p
      class={classes(
        "message",
        ["error", "warning", "good"].find((known) => known === props.severity),
      )}
    >
      {props.message}
      {props.note && <span class="advice">{props.note}</span>}
    </p>
  );
}

/** A box of text that is handed over by Enter. What is typed stays until `value` changes. */
export function Entry(props: {
  label: string;
  value: string;
  placeholder?: string;
  onEnter(text: string): void;
  onInput?(text: string): void;
}) {
  const [typed, setTyped] = useState({ over: props.value, text: props.value });
  if (typed.over !== props.value) setTyped({ over: props.value, text: props.value });
  const text = typed.over === props.value ? typed.text : props.value;
  return (
    <input
      class="code"
      aria-label={props.label}
      placeholder={props.placeholder}
      value={text}
      spellcheck={false}
      autocomplete="off"
      autocapitalize="off"
      onInput={({ currentTarget }) => {
        setTyped({ over: props.value, text: currentTarget.value });
        props.onInput?.(currentTarget.value);
      }}
      onKeyDown={({ key, currentTarget }) => key === "Enter" && props.onEnter(currentTarget.value.trim())}
    />
  );
}

/** A panel under the element that opened it. Escape or a click elsewhere closes it. */
export function Popover(props: { anchor: HTMLElement; label: string; onClose(): void; children: ComponentChildren }) {
  const panel = useRef<HTMLDivElement>(null);
  useLayoutEffect(() => {
    const element = panel.current!;
    const { left, bottom } = props.anchor.getBoundingClientRect();
    const MARGIN = 8;
    element.showPopover();
    element.style.left = `${Math.max(MARGIN, Math.min(left, innerWidth - element.offsetWidth - MARGIN))}px`;
    element.style.top = `${Math.max(MARGIN, Math.min(bottom + 4, innerHeight - element.offsetHeight - MARGIN))}px`;
    element.querySelector("[aria-current=true]")?.scrollIntoView({ block: "nearest" });
    const first = (selector: string) => element.querySelector<HTMLElement>(selector);
    (first("input") ?? first("[aria-current=true]") ?? first("button"))?.focus();
    return () => {
      if (element.contains(document.activeElement)) props.anchor.focus();
    };
  }, [props.anchor]);
  return (
    <div
      ref={panel}
      popover="auto"
      role="dialog"
      class="popover"
      aria-label={props.label}
      onToggle={({ newState }) => newState === "closed" && props.onClose()}
    >
      {props.children}
    </div>
  );
}

/** A button that opens a list of things to do. */
export function Menu(props: { label: string; items: { title: string; action: () => void }[] }) {
  const [anchor, setAnchor] = useState<HTMLElement>();
  const close = () => setAnchor(undefined);
  return (
    <>
      <button aria-haspopup="dialog" class="opens" onClick={({ currentTarget }) => setAnchor(currentTarget)}>
        {props.label}
      </button>
      {anchor && (
        <Popover anchor={anchor} label={props.label} onClose={close}>
          <Roving class="choices" label={props.label}>
            {props.items.map(({ title, action }) => (
              <button data-rove={title} onClick={() => (close(), action())}>
                {title}
              </button>
            ))}
          </Roving>
        </Popover>
      )}
    </>
  );
}

export function FileButton(props: Props & { label: string; takesFolder?: boolean }) {
  const input = useRef<HTMLInputElement>(null);
  return (
    <>
      <button onClick={() => input.current!.click()}>{props.label}</button>
      <input
        ref={input}
        type="file"
        hidden
        multiple
        {...{ webkitdirectory: props.takesFolder }}
        onChange={({ currentTarget }) => {
          const chosen = [...currentTarget.files!].map((file) => ({
            path: file.webkitRelativePath || file.name,
            file,
          }));
          void takeFiles(props.workspace, chosen);
          currentTarget.value = "";
        }}
      />
    </>
  );
}
