// The one state of the page: a shell, the work that led to its state, and what is seen of it.
//
// The shell's state is always what the work's lines give when they run on its files. So a link, a reload and the way
// back from a line that had to be stopped are all the same thing: a new worker, and a replay.
import type { Answer, Outcome, Reported, Status, Voice, Way } from "../worker/protocol.ts";
import * as address from "./address.ts";
import { courseWords, follow, type Lesson } from "./lesson.ts";
import type { View, Work } from "./link.ts";
import { Ended, Shell } from "./shell.ts";
import { freshGaze, type Gaze, look, resultOf, type Sight } from "./sight.ts";
import { recall, storeProgress } from "./storage.ts";

export interface Console {
  readonly size: [columns: number, rows: number];
  /** Shows a line as if it had been typed. */
  echo(prompt: string, line: string): void;
  print(output: string): void;
  /** A line has ended. `isOnlyHere` says that no view shows its answer, so that needs room to be read. */
  conclude(isOnlyHere: boolean): void;
  /** Waits for a line. */
  ready(prompt: string, start?: string): void;
}

export interface TargetRow {
  name: string;
  family: string;
}

/** After this long, a task is shown as running, and a reload would not run it again unasked. */
const SLOW_MS = 400;

export class Workspace {
  visit: address.Visit = address.currentVisit();
  gaze: Gaze = freshGaze();
  status?: Status;
  sight?: Sight;
  /** From before the last line, to mark what that changed. */
  earlier?: Sight;
  table?: Answer;
  lesson?: Lesson;
  /** Of the last line. */
  diagnostics: Reported[] = [];
  notice?: string;
  /** A task that has proved slow. */
  running?: { line?: string; since: number };
  targets: TargetRow[] = [];
  types: string[] = [];
  onChange = () => {};

  readonly #console: Console;
  #shell?: Shell;
  #queue = Promise.resolve();
  #tasks = 0;
  /** Counts the shells. A task that was meant for an earlier one is dropped. */
  #era = 0;
  #line?: string;
  /** While lines are replayed: the part of the visit that has been, with the rest held. */
  #reached?: address.Visit;
  #isLookDue = false;
  /** Runs before a task is shown as slow, since that is when the user may reload. */
  #onSlow?: () => void;

  constructor(console: Console) {
    this.#console = console;
  }

  get work() {
    return this.visit.work;
  }

  get view(): View {
    return this.work.view ?? (this.status?.debugged ? "program" : "instruction");
  }

  get isIdle() {
    return this.#tasks === 0;
  }

  /** Runs a task once those before it have ended. */
  #enqueue(task: () => Promise<void>) {
    const era = this.#era;
    this.#tasks++;
    this.#queue = this.#queue.then(async () => {
      const since = performance.now();
      const timer = setInterval(() => this.#noteSlow(since), SLOW_MS);
      try {
        if (era === this.#era) await task();
      } catch (why) {
        if (!(why instanceof Ended)) this.notice = `The page has met a fault: ${String(why)}`;
      }
      clearInterval(timer);
      this.running = this.#line = undefined;
      if (--this.#tasks === 0 && this.status) this.#console.ready(this.status.prompt, this.status.unfinished);
      this.onChange();
    });
    this.onChange();
    return this.#queue;
  }

  #noteSlow(since: number) {
    if (!this.#shell) return;
    this.#onSlow?.();
    this.running = { line: this.#line, since };
    this.onChange();
  }

  #live() {
    if (!this.#shell) throw new Ended();
    return this.#shell;
  }

  #take({ status, diagnostics, lesson_results, files, progress }: Outcome) {
    const { work, isOwn } = this.visit;
    this.status = status;
    this.diagnostics = diagnostics;
    work.target = status.first_target;
    work.lines = status.lines.flatMap(({ text }) => text.split("\n"));
    for (const [name, content] of files) {
      if (content) work.files.set(name, content);
      else work.files.delete(name);
    }
    for (const result of lesson_results) {
      this.lesson = follow(this.lesson, result);
      if (result.command === "lesson") work.lesson = status.label;
      work.task = this.lesson?.task.number;
    }
    if (isOwn && progress && lesson_results.length > 0 && !storeProgress(progress)) {
      this.notice = "This browser does not let the page keep your progress.";
    }
  }

  async #run(way: Way, line: string, voice: Voice) {
    this.#line = line;
    this.#take(await this.#live().call("run", way, line, voice));
    this.#line = undefined;
  }

  async #look() {
    const shell = this.#live();
    const { table, trial } = this.gaze;
    if (!this.status) return;
    this.sight = await look(shell, this.status, this.view, this.gaze);
    if (!table || this.view !== "instruction") return void (this.table = undefined);
    this.onChange(); // a table may take long
    this.table = (await shell.call("ask", [table], trial)).answers[0];
  }

  /** Runs lines as a script. Until they end, a reload stops short of the one that is running. */
  async #replay(lines: string[], voice: Voice) {
    const kept: unknown = history.state;
    let isMarked = false;
    this.#onSlow = () => {
      if (this.#reached) address.keepForReload(this.#reached);
      isMarked = true;
    };
    try {
      for (const [index, line] of lines.entries()) {
        if (!this.status?.is_gathering) this.#reach(lines.slice(index));
        if (voice !== "none") this.#console.echo(this.status?.is_gathering ? "...> " : this.status!.prompt, line);
        await this.#run("feed", line, voice);
      }
      if (this.status?.is_gathering) await this.#run("flush", "", voice);
      this.#reached = undefined;
      if (isMarked) address.keepForReload((kept as { visit?: address.Visit } | null)?.visit);
    } finally {
      this.#onSlow = undefined;
    }
  }

  #reach(rest: string[], work: Work = this.work) {
    this.#reached = { ...this.visit, work: { ...work }, held: [...rest, ...this.visit.held] };
  }

  /** Ends the present shell, whatever it is doing, and brings a new one to the visit's state. */
  #restart(visit: address.Visit, voice: Voice, shouldLook = true) {
    this.#shell?.end();
    this.#shell = this.#reached = undefined;
    const era = ++this.#era;
    const { target, lines, files, lesson, task } = visit.work;
    return this.#enqueue(async () => {
      // Until something of the work has run, another shell would only end in the same way.
      let hasRunWork = false;
      const shell = await Shell.start(
        (output) => this.#console.print(output),
        (message) => {
          if (hasRunWork) return this.stop(`The shell ended (${message}).`);
          shell.end();
          this.tell(`The shell could not start: ${message}`);
        },
      );
      if (era !== this.#era) return shell.end();
      this.#shell = shell;
      this.visit = visit;
      this.lesson = undefined;
      await shell.call("resize", ...this.#console.size);
      if (this.targets.length === 0) await this.#learnNames(shell);
      this.#reach(lines, { ...visit.work, lines: [], lesson: undefined, task: undefined });
      const words = lesson === undefined ? undefined : [...courseWords(visit.work), lesson];
      const progress = visit.isOwn ? recall("progress") : undefined;
      hasRunWork = words !== undefined;
      this.#take(await shell.call("start", { target, files, lesson: words, progress }));
      hasRunWork = true;
      const refusals = this.diagnostics;
      if (task && this.work.task !== task) await this.#run("click", `task ${task}`, "diagnostics");
      // A lesson has run the lines that load its inputs, and they need not run twice.
      const loaded = this.work.lines;
      await this.#replay(loaded.every((line, at) => line === lines[at]) ? lines.slice(loaded.length) : lines, voice);
      if (refusals[0]) this.notice = refusals[0].why.message;
      if (shouldLook) await this.#look();
    });
  }

  /** Before any line has run, which could have replaced these commands. */
  async #learnNames(shell: Shell) {
    const { answers } = await shell.call("ask", ["targets"]);
    this.targets = resultOf<{ targets: TargetRow[] }>(answers[0])?.targets ?? [];
    this.types = await shell.call("types");
  }

  /** Takes up the work that the address holds, or else other work, which gets an address of its own. */
  open(other?: address.Visit) {
    if (other) address.goTo({ ...other, isExample: false });
    const visit = other ?? address.currentVisit();
    if (this.status) this.#console.print("\nOther work, in a fresh shell:\n");
    this.gaze = freshGaze();
    this.earlier = this.table = undefined;
    this.notice = visit.problem;
    const { work, isOwn, held } = visit;
    return this.#restart({ work, isOwn, held }, visit.isExample ? "diagnostics" : "all");
  }

  stop(reason = "Stopped.") {
    if (!this.#shell) return;
    const wasInLine = this.#line !== undefined || this.#reached !== undefined;
    const visit = this.#reached ?? this.visit;
    this.#console.print(`\n${reason} The work before it is kept.\n`);
    if (!wasInLine) this.gaze = freshGaze();
    if (this.#reached) address.keep(structuredClone(visit));
    // If it was the looking that did not end, that is not tried again.
    void this.#restart(visit, "none", wasInLine);
  }

  /** Goes back to before the debug sessions of a file, whose text is about to change. */
  forgetSessions(file: string) {
    const lines = this.status?.lines ?? [];
    if (!lines.some(({ debugged }) => debugged === file)) return;
    this.work.lines = lines.filter(({ debugged }) => debugged !== file).flatMap(({ text }) => text.split("\n"));
    void this.#restart(this.visit, "none", false);
  }

  #change(task: () => Promise<void>) {
    return this.#enqueue(async () => {
      this.notice = undefined;
      const trial = this.gaze.trial;
      await task();
      if (this.gaze.trial === trial) this.gaze.trial = undefined;
      this.earlier = this.sight;
      address.keep(this.visit);
      await this.#look();
    });
  }

  /** Runs the lines that a click stands for, until one fails. The views show the results, so the prompt does not. */
  click(...lines: string[]) {
    return this.#change(async () => {
      for (const line of lines) {
        this.#console.echo(this.status!.prompt, line);
        await this.#run("click", line, "diagnostics");
        this.#console.conclude(false);
        if (this.diagnostics.some(({ severity }) => severity === "error")) return;
      }
    });
  }

  /** Sets a register. If the instruction in view reads it, that runs again, so that its result follows. */
  assign(register: string, line: string) {
    const reads = this.status?.debugged ? [] : (this.sight?.explanation?.reads ?? []);
    const isRead = reads.some(({ name, dwords }) => name === register || dwords.includes(register));
    return this.click(line, ...(isRead ? ["again --instead"] : []));
  }

  /** Runs the instruction box's line. One that the shell cannot take stays there, to be mended. */
  async enter(line: string) {
    await this.click(line);
    const hasFailed = this.diagnostics.some(({ severity }) => severity === "error");
    if (hasFailed && this.gaze.trial === undefined) this.regard({ trial: line });
  }

  /** Runs a line or a paste, of which the shell shows all but the first line. */
  type(text: string) {
    return this.#change(async () => {
      this.#console.echo(this.status!.prompt, text.split("\n", 1)[0]!);
      const [count, lesson] = [this.work.lines.length, this.lesson];
      await this.#run("type", text, "all");
      this.#console.conclude(this.work.lines.length === count && this.lesson === lesson);
    });
  }

  cancel() {
    return this.#enqueue(() => this.#run("cancel", "", "none"));
  }

  /** Runs the lines that were held back, or drops them. */
  release(shouldRun: boolean) {
    const held = this.visit.held;
    this.visit.held = [];
    return this.#change(() => this.#replay(shouldRun ? held : [], "all"));
  }

  write(name: string, content: Uint8Array) {
    this.work.files.set(name, content);
    return this.#enqueue(() => this.#live().call("write", name, content));
  }

  /** Lets the browser's Back return to the present, before a change that `undo` cannot take back. */
  checkpoint() {
    address.goTo(this.visit);
  }

  tell(notice?: string) {
    this.notice = notice;
    this.onChange();
  }

  /** Changes a part of the work that the shell does not hold. */
  amend(changes: Partial<Work>) {
    const view = this.view;
    Object.assign(this.work, changes);
    if (!this.#reached) address.keep(this.visit);
    if (this.view !== view) this.regard({ trial: undefined });
    this.onChange();
  }

  /** Looks at something else. `line` is what would show the same at the prompt. */
  regard(changes: Partial<Gaze>, line?: string) {
    Object.assign(this.gaze, changes);
    if (line) void this.#enqueue(() => Promise.resolve(this.#console.echo(this.status!.prompt, line)));
    if (this.#isLookDue) return;
    this.#isLookDue = true;
    const era = this.#era;
    void this.#enqueue(() => {
      this.#isLookDue = false;
      return this.#look();
    }).then(() => era === this.#era || (this.#isLookDue = false));
  }

  /** Puts a request to the shell when it is free. There is no answer if the shell ends first. */
  async consult<T>(request: (shell: Shell) => Promise<T>) {
    let answer: T | undefined;
    await this.#enqueue(async () => void (answer = await request(this.#live())));
    return answer;
  }

  async ask(line: string) {
    return (await this.consult((shell) => shell.call("ask", [line], this.gaze.trial)))?.answers[0];
  }
}
