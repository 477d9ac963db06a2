// The prompt: xterm.js, with a line that is edited at its end.
import { FitAddon } from "@xterm/addon-fit";
import { Terminal } from "@xterm/xterm";
import { asOutput, asText, withoutColours } from "./escapes.ts";
import { LineEditor } from "./line_editor.ts";
import type { Console, Workspace } from "./workspace.ts";

const CONTROL_C = "\x03";
const CONTROL_L = "\x0c";
const PLAIN = "\x1b[0m";
/** As many as the small prompt shows of an answer. */
const FEW_LINES = 4;

export class Prompt implements Console {
  readonly #terminal = new Terminal({
    convertEol: true,
    cursorInactiveStyle: "none",
    fontSize: 13,
    lineHeight: 1.1,
    minimumContrastRatio: 4.5,
    scrollback: 5000,
  });
  readonly #fit = new FitAddon();
  readonly #editor = new LineEditor();
  #workspace!: Workspace;
  #prompt = "";
  /** The cursor's row in the line that is being edited, while that is on the screen. */
  #row?: number;
  #isAtLineStart = true;
  #linesPrinted = 0;
  /** The start of a line that has been taken from the shell's status. */
  #start?: string;

  /** The last line of a running command's output, such as its progress bar. */
  progress = "";
  onWantsRoom: (wantsRoom: boolean) => void = () => {};

  get size(): [number, number] {
    return [this.#terminal.cols, this.#terminal.rows];
  }

  mount(element: HTMLElement, workspace: Workspace) {
    const terminal = this.#terminal;
    this.#workspace = workspace;
    terminal.options.fontFamily = getComputedStyle(element).fontFamily;
    terminal.loadAddon(this.#fit);
    terminal.open(element);
    terminal.textarea?.setAttribute("aria-label", "Prompt");
    terminal.onData((data) => this.#receive(data));
    terminal.attachCustomKeyEventHandler((event) => !this.#isForBrowser(event));
    this.#fit.fit();
    new ResizeObserver(() => this.#resize(element)).observe(element);
  }

  /** Takes its colours from the style sheet. */
  recolour() {
    const element = this.#terminal.element!;
    const colour = (name: string) => {
      element.style.color = `var(--${name})`;
      return getComputedStyle(element).color;
    };
    this.#terminal.options.theme = {
      background: colour("sunken"),
      foreground: colour("ink"),
      cursor: colour("accent"),
      selectionBackground: colour("lit"),
      ...Object.fromEntries(
        ["cyan", "yellow", "green", "magenta", "blue", "red"].flatMap((name, index) => [
          [name, colour(`hue${index}`)],
          [`bright${name[0]!.toUpperCase()}${name.slice(1)}`, colour(`hue${index}`)],
        ]),
      ),
    };
  }

  focus() {
    this.#terminal.focus();
  }

  #resize(element: HTMLElement) {
    if (element.clientHeight === 0) return;
    const wasShown = this.#row !== undefined;
    this.#hide();
    this.#terminal.write("", () => {
      this.#fit.fit();
      if (wasShown && this.#workspace.isIdle) this.#draw();
      void this.#workspace.consult((shell) => shell.call("resize", ...this.size));
    });
  }

  /** Tab leaves an empty line, so that the keyboard is never trapped here. Copy and paste are the browser's. */
  #isForBrowser({ key, shiftKey, ctrlKey }: KeyboardEvent) {
    if (key === "Tab") return shiftKey || this.#editor.text === "";
    return ctrlKey && (key === "v" || (key === "c" && this.#terminal.hasSelection()));
  }

  #hide() {
    if (this.#row === undefined) return;
    this.#terminal.write(`${this.#row > 0 ? `\x1b[${this.#row}A` : ""}\r\x1b[J`);
    this.#row = undefined;
  }

  #startLine() {
    this.#hide();
    this.#terminal.write(PLAIN + (this.#isAtLineStart ? "" : "\n"));
    this.#isAtLineStart = true;
    this.progress = "";
  }

  #draw() {
    const { before, text } = this.#editor;
    const columns = this.#terminal.cols;
    const indent = withoutColours(this.#prompt).length;
    const cursor = indent + before.length;
    this.#startLine();
    this.#row = Math.floor(cursor / columns);
    // The space makes a line that fills its row wrap, as the arithmetic expects.
    const up = Math.floor((indent + text.length) / columns) - this.#row;
    this.#terminal.write(
      `${this.#prompt}${asText(text)} ${up > 0 ? `\x1b[${up}A` : ""}\x1b[${(cursor % columns) + 1}G`,
    );
  }

  echo(prompt: string, line: string) {
    this.#startLine();
    this.#terminal.write(`${asOutput(prompt)}${PLAIN}${asText(line)}\n`);
    this.#terminal.scrollToBottom();
    this.#editor.remember(line);
    this.#linesPrinted = 0;
  }

  conclude(isOnlyHere: boolean) {
    this.onWantsRoom(isOnlyHere && this.#linesPrinted > FEW_LINES);
  }

  print(output: string) {
    this.#hide();
    this.#terminal.write(asOutput(output));
    this.#linesPrinted += output.split("\n").length - 1;
    const start = Math.max(output.lastIndexOf("\r"), output.lastIndexOf("\n")) + 1;
    this.progress = ((start > 0 ? "" : this.progress) + withoutColours(output.slice(start))).slice(0, 200);
    this.#isAtLineStart = this.progress === "";
  }

  ready(prompt: string, start?: string) {
    const isNewStart = start !== undefined && start !== this.#start;
    if (isNewStart) this.#editor.before = start + this.#editor.before;
    this.#start = start;
    if (this.#row !== undefined && this.#prompt === asOutput(prompt) && !isNewStart) return;
    this.#prompt = asOutput(prompt);
    this.#draw();
  }

  async #complete() {
    const editor = this.#editor;
    const before = editor.before;
    const answer = await this.#workspace.consult((shell) => shell.call("pressTab", before));
    if (!answer || editor.before !== before) return;
    editor.before += asText(answer.insertion);
    if (answer.listing) this.print(answer.listing);
    this.#draw();
  }

  #receive(data: string) {
    const editor = this.#editor;
    const workspace = this.#workspace;
    if (data === CONTROL_C) {
      if (workspace.running) return workspace.stop();
      this.echo(this.#prompt, `${editor.take()}^C`);
      void workspace.cancel();
    } else if (data === "\t") {
      void this.#complete();
    } else if (data === CONTROL_L) {
      this.#terminal.clear();
    } else if (data.includes("\r")) {
      const text = data === "\r" ? editor.text : editor.before + data.replaceAll("\r", "\n") + editor.after;
      editor.take();
      this.#start = undefined;
      this.#hide();
      void workspace.type(text);
    } else {
      editor.press(data);
      if (this.#row !== undefined) this.#draw();
    }
  }
}
