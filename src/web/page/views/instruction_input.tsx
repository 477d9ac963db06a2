// The box for an instruction. What is typed is tried at once, and runs for good at Enter or on leaving the box.
import { useEffect, useLayoutEffect, useRef, useState } from "preact/hooks";
import type { Props } from "./parts.tsx";

const MOST_MATCHES = 200;

interface Offer {
  matches: string[];
  word: string;
  chosen?: number;
}

export function InstructionInput({ workspace }: Props) {
  const input = useRef<HTMLInputElement>(null);
  const list = useRef<HTMLUListElement>(null);
  const [offer, setOffer] = useState<Offer>();
  const { trial } = workspace.gaze;
  const shown = workspace.sight?.diagram?.inst.text ?? "";

  // The box is written only when the shell's instruction changes, so that a slow answer undoes no typing.
  useLayoutEffect(() => {
    if (workspace.isIdle || trial !== undefined) input.current!.value = trial ?? shown;
  }, [shown, trial, workspace.isIdle]);

  useEffect(() => list.current?.querySelector("[aria-selected=true]")?.scrollIntoView({ block: "nearest" }), [offer]);

  const beforeCursor = () => input.current!.value.slice(0, input.current!.selectionStart ?? undefined);

  async function typed(isAsked = false) {
    const before = beforeCursor();
    workspace.regard({ trial: input.current!.value });
    const found = await workspace.consult((shell) => shell.call("complete", before));
    if (!found || document.activeElement !== input.current || before !== beforeCursor()) return;
    const { matches, word } = found;
    const isUseful = isAsked || ((word !== "" || before.endsWith(":")) && !matches.includes(word));
    setOffer(isUseful && matches.length > 0 ? { matches: matches.slice(0, MOST_MATCHES), word } : undefined);
  }

  function accept({ word }: Offer, match: string) {
    const cursor = beforeCursor().length;
    input.current!.setRangeText(match, cursor - word.length, cursor, "end");
    setOffer(undefined);
    void typed();
  }

  function enter() {
    const line = input.current!.value.trim();
    setOffer(undefined);
    if (line) void workspace.enter(line);
  }

  function press(event: KeyboardEvent) {
    const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    if (offer && step) {
      const count = offer.matches.length;
      setOffer({ ...offer, chosen: ((offer.chosen ?? (step > 0 ? -1 : 0)) + step + count) % count });
    } else if (event.key === "ArrowDown") {
      void typed(true);
    } else if (
      offer &&
      !event.shiftKey &&
      (event.key === "Tab" || (event.key === "Enter" && offer.chosen !== undefined))
    ) {
      accept(offer, offer.matches[offer.chosen ?? 0]!);
    } else if (event.key === "Enter") {
      enter();
    } else if (event.key === "Escape") {
      if (offer) setOffer(undefined);
      else workspace.regard({ trial: undefined });
    } else {
      return;
    }
    event.preventDefault();
  }

  return (
    <div class="instruction-input">
      <input
        ref={input}
        class="code"
        role="combobox"
        aria-label="Instruction"
        aria-autocomplete="list"
        aria-expanded={offer !== undefined}
        aria-controls="matches"
        aria-activedescendant={offer?.chosen === undefined ? undefined : `match${offer.chosen}`}
        placeholder="An instruction, such as v_add_f32 v0, 1.0, v1, or its code in hex"
        spellcheck={false}
        autocomplete="off"
        autocapitalize="off"
        onInput={() => void typed()}
        onKeyDown={press}
        onBlur={() => {
          setOffer(undefined);
          if (trial && workspace.sight?.trial?.ran && document.hasFocus()) enter();
        }}
      />
      {offer && (
        <ul ref={list} id="matches" role="listbox" aria-label="Completions" tabIndex={-1}>
          {offer.matches.map((match, index) => (
            <li
              id={`match${index}`}
              role="option"
              aria-selected={index === offer.chosen}
              onMouseDown={(event) => (event.preventDefault(), accept(offer, match))}
            >
              {match}
            </li>
          ))}
        </ul>
      )}
    </div>
  );
}
