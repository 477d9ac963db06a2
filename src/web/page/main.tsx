// The page: a header, a lesson, the chosen view, the registers and the prompt, all drawn from one workspace.
import "@xterm/xterm/css/xterm.css";
import "./style/index.css";
import { type ComponentChildren, render } from "preact";
import { useEffect, useErrorBoundary, useLayoutEffect, useReducer, useRef, useState } from "preact/hooks";
import { droppedFiles, takeFiles } from "./files.ts";
import { Prompt } from "./terminal.ts";
import { followTheme } from "./theme.ts";
import { Header, Notices } from "./views/header.tsx";
import { Instruction } from "./views/instruction.tsx";
import { LessonPane, Lessons } from "./views/lessons.tsx";
import { classes, Message } from "./views/parts.tsx";
import { Program } from "./views/program.tsx";
import { Registers } from "./views/registers.tsx";
import { Workspace } from "./workspace.ts";

const prompt = new Prompt();
const workspace = new Workspace(prompt);

const VIEWS = { instruction: Instruction, program: Program, lessons: Lessons };

/** Lua can replace any command, and a view may then get what it cannot draw. The rest of the page goes on. */
function Guard({ children }: { children: ComponentChildren }) {
  const [error, retry] = useErrorBoundary() as [unknown, () => void];
  useEffect(() => void (error && retry()), [workspace.sight]);
  return error ? (
    <Message severity="error" message="The shell gave a result that this view cannot show." />
  ) : (
    <>{children}</>
  );
}

function Dock() {
  const screen = useRef<HTMLDivElement>(null);
  const [wantsRoom, setWantsRoom] = useState(false);
  const [isKeptTall, keepTall] = useState(false);
  const isTall = wantsRoom || isKeptTall;
  prompt.onWantsRoom = setWantsRoom;
  function toggle() {
    keepTall(!isTall);
    setWantsRoom(false);
    prompt.focus();
  }
  useLayoutEffect(() => {
    prompt.mount(screen.current!, workspace);
    followTheme(() => prompt.recolour());
    void workspace.open();
  }, []);
  return (
    <section class={classes("dock", isTall && "tall")} aria-label="Prompt">
      <header>
        <h2>Prompt</h2>
        <span class="faint grows">Each click appears here as its line. Type help for more.</span>
        <a href="licences.txt">Licences</a>
        <button class="quiet" aria-expanded={isTall} onClick={toggle}>
          {isTall ? "Smaller" : "Larger"}
        </button>
      </header>
      <div ref={screen} class="screen code" />
    </section>
  );
}

function Page() {
  const [, redraw] = useReducer((count: number) => count + 1, 0);
  workspace.onChange = () => redraw(undefined);
  const { view, sight, lesson, status } = workspace;
  const View = VIEWS[view];
  // Empty panes hold their places from the start, since a link's output is laid out for the prompt's first width.
  const awaitsLesson = !sight && workspace.work.lesson !== undefined;
  return (
    <div
      class={classes("page", `shows-${view}`, (lesson ?? awaitsLesson) && "has-lesson")}
      aria-busy={!(status ?? workspace.notice) || !workspace.isIdle}
    >
      <Guard>
        <Header workspace={workspace} />
      </Guard>
      <Notices workspace={workspace} prompt={prompt} />
      <Guard>
        {lesson ? <LessonPane workspace={workspace} lesson={lesson} /> : awaitsLesson && <div class="lesson" />}
      </Guard>
      <main class="stack">
        <Guard key={view}>{status ? <View workspace={workspace} /> : <p class="caption">Starting the shell…</p>}</Guard>
      </main>
      <Guard>
        {view !== "lessons" && (sight ? <Registers workspace={workspace} sight={sight} /> : <div class="registers" />)}
      </Guard>
      <Dock />
    </div>
  );
}

render(<Page />, document.getElementById("page")!);

addEventListener("popstate", () => void workspace.open());

// These come before the editor's own, which would paste a file's text.
const hasFiles = ({ dataTransfer }: DragEvent) => dataTransfer?.types.includes("Files");
addEventListener("dragover", (event) => hasFiles(event) && event.preventDefault(), { capture: true });
addEventListener(
  "drop",
  (event) => {
    if (!hasFiles(event)) return;
    event.preventDefault();
    event.stopPropagation();
    void droppedFiles(event.dataTransfer!).then((files) => takeFiles(workspace, files));
  },
  { capture: true },
);
