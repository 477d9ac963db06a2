// The line at the prompt, and the keys that edit it, which are Emacs's and libedit's.

const WORD_BEFORE = /\w*\W*$/;
const WORD_AFTER = /^\W*\w*/;

export class LineEditor {
  before = "";
  after = "";
  readonly #history: string[] = [];
  /** How many lines back in the history this is, and what was typed before going there. */
  #back = 0;
  #typed = "";

  get text() {
    return this.before + this.after;
  }

  remember(line: string) {
    if (line.trim() && line !== this.#history.at(-1)) this.#history.push(line);
  }

  /** Gives the line, and starts another. */
  take() {
    const text = this.text;
    this.before = this.after = "";
    this.#back = 0;
    return text;
  }

  #move(to: number) {
    const text = this.text;
    this.before = text.slice(0, Math.max(to, 0));
    this.after = text.slice(this.before.length);
  }

  #recall(back: number) {
    if (back < 0 || back > this.#history.length) return;
    if (this.#back === 0) this.#typed = this.text;
    this.#back = back;
    this.before = back === 0 ? this.#typed : this.#history.at(-back)!;
    this.after = "";
  }

  /** Goes back to the next line that holds what was typed. */
  #search() {
    const wanted = this.#back === 0 ? this.text : this.#typed;
    const found = this.#history
      .slice(0, this.#history.length - this.#back)
      .findLastIndex((line) => line.includes(wanted));
    if (found >= 0) this.#recall(this.#history.length - found);
  }

  /** Takes a key as a terminal sends it. One that has no meaning here is ignored. */
  press(key: string) {
    const cursor = this.before.length;
    const wordStart = this.before.search(WORD_BEFORE);
    const actions: [keys: string[], action: () => unknown][] = [
      [["\x1b[D", "\x02"], () => this.#move(cursor - 1)],
      [["\x1b[C", "\x06"], () => this.#move(cursor + 1)],
      [["\x1b[1;5D", "\x1b[1;3D", "\x1bb"], () => this.#move(wordStart)],
      [["\x1b[1;5C", "\x1b[1;3C", "\x1bf"], () => this.#move(cursor + WORD_AFTER.exec(this.after)![0].length)],
      [["\x1b[H", "\x01"], () => this.#move(0)],
      [["\x1b[F", "\x05"], () => this.#move(Infinity)],
      [["\x1b[A", "\x10"], () => this.#recall(this.#back + 1)],
      [["\x1b[B", "\x0e"], () => this.#recall(this.#back - 1)],
      [["\x12"], () => this.#search()],
      [["\x7f", "\b"], () => (this.before = this.before.replace(/.$/u, ""))],
      [["\x1b[3~", "\x04"], () => (this.after = this.after.replace(/^./u, ""))],
      [["\x17", "\x1b\x7f"], () => (this.before = this.before.slice(0, wordStart))],
      [["\x15"], () => (this.before = "")],
      [["\x0b"], () => (this.after = "")],
    ];
    const action = actions.find(([keys]) => keys.includes(key))?.[1];
    const text = key.replaceAll("\t", " ");
    if (action) action();
    else if (!/\p{Cc}/u.test(text)) this.before += text;
  }
}
