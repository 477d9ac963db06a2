// The program's editor: CodeMirror, with a gutter for breakpoints, and the shell's remarks under their lines.
import { autocompletion, type CompletionContext } from "@codemirror/autocomplete";
import { defaultKeymap, history, historyKeymap } from "@codemirror/commands";
import { EditorState, RangeSet, StateEffect, StateField, type Text } from "@codemirror/state";
import {
  Decoration,
  EditorView,
  gutter,
  GutterMarker,
  keymap,
  MatchDecorator,
  ViewPlugin,
  type ViewUpdate,
  WidgetType,
} from "@codemirror/view";

export interface Remark {
  line: number;
  column?: number;
  length?: number;
  severity: "error" | "warning" | "note";
  message: string;
  note?: string;
}

export interface Marks {
  remarks: Remark[];
  breakpoints: number[];
  current?: number;
}

export interface EditorOptions {
  text: string;
  /** Of a listing, which cannot be edited: what the gutter shows for each line. */
  labels?: string[];
  onEdit(text: string): void;
  onBreakpoint(line: number): void;
  complete(before: string): Promise<{ matches: string[]; word: string } | undefined>;
}

class RemarkWidget extends WidgetType {
  readonly #remark: Remark;

  constructor(remark: Remark) {
    super();
    this.#remark = remark;
  }

  override eq(other: RemarkWidget) {
    return JSON.stringify(other.#remark) === JSON.stringify(this.#remark);
  }

  toDOM() {
    const { severity, message, note } = this.#remark;
    const outer = document.createElement("div");
    const element = outer.appendChild(document.createElement("p"));
    outer.className = "remark-line";
    element.className = `message ${severity}`;
    element.textContent = message;
    if (note)
      element.appendChild(Object.assign(document.createElement("span"), { className: "advice", textContent: note }));
    return outer;
  }
}

class Label extends GutterMarker {
  readonly #text: string;

  constructor(text: string) {
    super();
    this.#text = text;
  }

  override eq(other: Label) {
    return other.#text === this.#text;
  }

  override toDOM() {
    return document.createTextNode(this.#text);
  }
}

class Breakpoint extends GutterMarker {
  override elementClass = "breakpoint";
}

const BREAKPOINT = new Breakpoint();

const setMarks = StateEffect.define<Marks>();

const lineIn = (text: Text, number?: number) =>
  number && Number.isInteger(number) && number >= 1 && number <= text.lines ? text.line(number) : undefined;

function decorate(text: Text, { remarks, current }: Marks) {
  const ranges = remarks.flatMap((remark) => {
    const line = lineIn(text, remark.line) ?? text.line(1);
    const from = Math.min(line.from + (remark.column ?? 1) - 1, line.to);
    const to = Math.min(from + (remark.length ?? 0), line.to);
    const below = Decoration.widget({ widget: new RemarkWidget(remark), block: true, side: 1 }).range(line.to);
    return to > from ? [below, Decoration.mark({ class: "at-fault" }).range(from, to)] : [below];
  });
  const here = lineIn(text, current);
  if (here) ranges.push(Decoration.line({ class: "here" }).range(here.from));
  return Decoration.set(ranges, true);
}

/** Marks that move with their lines as the text is edited. */
const marks = StateField.define({
  create: () => ({ decorations: Decoration.none, breakpoints: RangeSet.of<GutterMarker>([]) }),
  update({ decorations, breakpoints }, { changes, effects, newDoc }) {
    const set = effects.find((effect) => effect.is(setMarks))?.value;
    if (!set) return { decorations: decorations.map(changes), breakpoints: breakpoints.map(changes) };
    const starts = set.breakpoints.flatMap((number) => lineIn(newDoc, number)?.from ?? []);
    return {
      decorations: decorate(newDoc, set),
      breakpoints: RangeSet.of(
        starts.map((at) => BREAKPOINT.range(at)),
        true,
      ),
    };
  },
  provide: (field) => EditorView.decorations.from(field, ({ decorations }) => decorations),
});

const syntax = new MatchDecorator({
  regexp: /((?:;|\/\/).*)|(^\s*[\w.$]+:)|(^\s*\.\w+)/g,
  decoration: ([, comment, label]) =>
    Decoration.mark({ class: comment ? "comment" : label ? "code-label" : "directive" }),
});

const colouring = ViewPlugin.define(
  (view) => ({
    decorations: syntax.createDeco(view),
    update(update: ViewUpdate) {
      this.decorations = syntax.updateDeco(update, this.decorations);
    },
  }),
  { decorations: ({ decorations }) => decorations },
);

export class Editor {
  readonly #view: EditorView;
  #current?: number;

  constructor(parent: HTMLElement, options: EditorOptions) {
    const { text, labels } = options;
    function toggleAt({ state }: EditorView, position: number) {
      options.onBreakpoint(state.doc.lineAt(position).number);
      return true;
    }
    async function completions({ state, pos, explicit }: CompletionContext) {
      const before = state.sliceDoc(state.doc.lineAt(pos).from, pos).replace(/^\s*[\w.$]+:\s/, "");
      // The shell's commands have no underscore, and mean nothing here.
      if (/;|\/\//.test(before) || !(explicit || /_\w*$|\w:\w*$/.test(before.trimStart()))) return null;
      const found = await options.complete(before);
      if (!found || found.matches.includes(found.word)) return null;
      return { from: pos - found.word.length, options: found.matches.map((label) => ({ label })) };
    }
    this.#view = new EditorView({
      parent,
      doc: text,
      extensions: [
        marks,
        colouring,
        history(),
        autocompletion({ override: [completions], icons: false }),
        keymap.of([
          { key: "F9", run: (view) => toggleAt(view, view.state.selection.main.head) },
          ...defaultKeymap,
          ...historyKeymap,
        ]),
        gutter({
          markers: ({ state }) => state.field(marks).breakpoints,
          lineMarker({ state }, { from }) {
            const { number } = state.doc.lineAt(from);
            return new Label(labels?.[number - 1] ?? String(number));
          },
          domEventHandlers: { mousedown: (view, { from }) => toggleAt(view, from) },
        }),
        EditorState.readOnly.of(labels !== undefined),
        EditorView.contentAttributes.of({ "aria-label": "Program" }),
        EditorView.updateListener.of(({ docChanged, state }) => docChanged && options.onEdit(state.doc.toString())),
      ],
    });
  }

  get text() {
    return this.#view.state.doc.toString();
  }

  /** The lines that have a breakpoint, wherever editing has moved them. */
  get breakpoints() {
    const { state } = this.#view;
    const lines = new Set<number>();
    state
      .field(marks)
      .breakpoints.between(0, state.doc.length, (from) => void lines.add(state.doc.lineAt(from).number));
    return [...lines];
  }

  mark(set: Marks) {
    const here = set.current !== this.#current && lineIn(this.#view.state.doc, set.current);
    this.#current = set.current;
    this.#view.dispatch({
      effects: [setMarks.of(set), ...(here ? [EditorView.scrollIntoView(here.from, { yMargin: 60 })] : [])],
    });
  }

  destroy() {
    this.#view.destroy();
  }
}
