// A group of many small buttons that is one stop for Tab, and in which the arrow keys move.
import type { ComponentChildren } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";

const ITEM = "[data-rove]";

function centre(element: Element) {
  const { left, top, width, height } = element.getBoundingClientRect();
  return { x: left + width / 2, y: top + height / 2 };
}

function nearest(items: HTMLElement[], from: HTMLElement, downwards: number) {
  const start = centre(from);
  let best: HTMLElement | undefined;
  let least = Infinity;
  for (const item of items) {
    const { x, y } = centre(item);
    const ahead = (y - start.y) * downwards;
    const distance = ahead * 1000 + Math.abs(x - start.x);
    if (ahead > 4 && distance < least) [best, least] = [item, distance];
  }
  return best;
}

function neighbour(items: HTMLElement[], from: HTMLElement, key: string) {
  switch (key) {
    case "ArrowLeft":
      return items[items.indexOf(from) - 1] ?? from;
    case "ArrowRight":
      return items[items.indexOf(from) + 1] ?? from;
    case "ArrowUp":
      return nearest(items, from, -1) ?? from;
    case "ArrowDown":
      return nearest(items, from, 1) ?? from;
    case "Home":
      return items[0];
    case "End":
      return items.at(-1);
    default:
      return undefined;
  }
}

/** Its items have `data-rove`, a name by which the focus finds one again after a redraw. */
export function Roving(props: { class: string; label: string; children: ComponentChildren }) {
  const group = useRef<HTMLDivElement>(null);
  const current = useRef<string | undefined>(undefined);
  const hadFocus = group.current?.contains(document.activeElement);
  const items = (condition = "") => [...group.current!.querySelectorAll<HTMLElement>(ITEM + condition)];

  // A group may have a thousand items, so selectors find the few that change.
  function markStop() {
    const find = (selector: string) => group.current!.querySelector<HTMLElement>(selector);
    const named = current.current !== undefined && find(`[data-rove="${CSS.escape(current.current)}"]`);
    const stop = named || find(ITEM);
    for (const item of items(':not([tabindex="-1"])')) if (item !== stop) item.tabIndex = -1;
    stop?.setAttribute("tabindex", "0");
    return stop;
  }

  useLayoutEffect(() => {
    const stop = markStop();
    const active = document.activeElement;
    if (hadFocus && (active === document.body || active?.matches(ITEM))) stop?.focus({ preventScroll: true });
  });

  return (
    <div
      ref={group}
      class={props.class}
      role="group"
      aria-label={props.label}
      onFocusIn={({ target }) => {
        current.current = (target as HTMLElement).dataset.rove ?? current.current;
        markStop();
      }}
      onKeyDown={(event) => {
        const from = event.target as HTMLElement;
        const to = from.matches(ITEM) && neighbour(items(), from, event.key);
        if (!to) return;
        event.preventDefault();
        to.focus();
      }}
    >
      {props.children}
    </div>
  );
}
