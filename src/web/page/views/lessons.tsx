// The list of lessons, and a lesson's text beside the workspace.
import { useEffect, useRef, useState } from "preact/hooks";
import type { Diagnostic } from "../../worker/protocol.ts";
import { saveProgram } from "../files.ts";
import { courseFiles, courseWords, type Lesson, titleOfCourse } from "../lesson.ts";
import { emptyWork, type Work } from "../link.ts";
import type { LessonRow, Verdict } from "../results.ts";
import { Shell } from "../shell.ts";
import { errorOf, resultOf } from "../sight.ts";
import { recall } from "../storage.ts";
import type { Workspace } from "../workspace.ts";
import { Entry, FileButton, Message, type Props } from "./parts.tsx";

/** A fresh shell has run no link's lines, so it is the user's own, unless its course came from a link. */
function isCourseOwn({ work, visit }: Workspace) {
  return visit.isOwn || courseFiles(work).size === 0;
}

function startAfresh(workspace: Workspace, rest: Partial<Work>, isOwn = isCourseOwn(workspace)) {
  const work = { ...emptyWork(), files: courseFiles(workspace.work), ...rest };
  void workspace.open({ work, isOwn, held: [] });
}

export function Lessons({ workspace }: Props) {
  const [course, setCourse] = useState<{ lessons?: LessonRow[]; problem?: Diagnostic }>({});
  const { work } = workspace;
  const title = titleOfCourse(work);

  // The progress is shown to a shell of its own, which runs nothing else.
  useEffect(() => {
    const starting = Shell.start(
      () => {},
      (message) => setCourse({ problem: { message } }),
    );
    async function list() {
      const shell = await starting;
      const progress = isCourseOwn(workspace) ? recall("progress") : undefined;
      await shell.call("start", { target: emptyWork().target, files: courseFiles(work), progress });
      const [answer] = (await shell.call("ask", [["wavesh learn", ...courseWords(work)].join(" ")])).answers;
      setCourse({ lessons: resultOf<{ lessons: LessonRow[] }>(answer)?.lessons, problem: errorOf(answer) });
    }
    list().catch(() => {}); // the view has been left
    return () => void starting.then((shell) => shell.end());
  }, [work, workspace.lesson?.task]);

  return (
    <section class="course" aria-label="Lessons">
      <header class="row">
        <h1 class="grows">{title?.replaceAll("_", " ") ?? "Lessons"}</h1>
        <FileButton workspace={workspace} label="Open a folder of lessons…" takesFolder />
      </header>
      {isCourseOwn(workspace) ? (
        <p>{!title && "A course for someone who knows C and no GPU assembly. "}This browser keeps your progress.</p>
      ) : (
        <p class="row">
          <span class="grows">This course came from a link, so it cannot see or add to your progress.</span>
          <button onClick={() => startAfresh(workspace, { view: "lessons" }, true)}>Trust it with my progress</button>
        </p>
      )}
      {course.problem && <Message severity="error" message={course.problem.message} note={course.problem.note} />}
      <ol hidden={!course.lessons}>
        {course.lessons?.map(({ number, name, title, passed, exercises }) => (
          <li>
            <button aria-current={name === work.lesson} onClick={() => startAfresh(workspace, { lesson: name })}>
              <span class="faint">{number}</span>
              <span>{title}</span>
              <span class={passed === exercises.length ? "tag good" : "faint"}>
                {passed} of {exercises.length}
              </span>
            </button>
          </li>
        ))}
      </ol>
      <p class="row">
        {title && (
          <button onClick={() => startAfresh(workspace, { view: "lessons", files: new Map() }, true)}>
            Back to wavesh's own
          </button>
        )}
      </p>
    </section>
  );
}

/** Paragraphs, and indented lines to try. */
function Prose({ workspace, text }: Props & { text: string }) {
  const blocks = text.match(/^ .*|(?:^\S.*\n?)+/gm) ?? [];
  return (
    <>
      {blocks.map((block) =>
        block.startsWith(" ") ? (
          <button class="try code" title="Run this line" onClick={() => void workspace.type(block.trim())}>
            {block.trim()}
          </button>
        ) : (
          block.split(/\n(?=- )/).map((paragraph) => <p>{paragraph}</p>)
        ),
      )}
    </>
  );
}

function headline({ passed, ground, reason }: Verdict) {
  if (!passed) return `Not yet: ${reason}`;
  return ground === "cases" ? "Right so far." : "Right.";
}

function Exercise({ workspace, lesson }: Props & { lesson: Lesson }) {
  const { task, hints, solution, verdict } = lesson;
  const run = (line: string) => () => void workspace.click(line);
  const isProgram = workspace.view === "program";

  // The button takes a new answer in the box above it, before the instruction or the program in view.
  const [typed, setTyped] = useState({ text: "", isNew: false });
  useEffect(() => setTyped({ text: "", isNew: false }), [task.name]);
  const inView = isProgram ? "the program" : "the instruction";
  function judge(text: string) {
    setTyped({ ...typed, isNew: false });
    const answer = text.trim() || (isProgram ? saveProgram(workspace) : "");
    void workspace.click(`answer ${answer}`.trim());
  }

  // The editor turns to the new exercise's file, and keeps the old one's.
  const shown = useRef(task.name);
  useEffect(() => {
    if (shown.current === task.name) return;
    shown.current = task.name;
    if (workspace.work.draft !== undefined) saveProgram(workspace);
    workspace.amend({ program: undefined });
  }, [task.name]);

  const replies = useRef<HTMLDivElement>(null);
  useEffect(() => {
    if (verdict ?? solution ?? hints[0]) replies.current?.scrollIntoView({ block: "nearest" });
  }, [verdict, solution, hints.length]);

  const outcome = verdict && (
    <Message severity={verdict.passed ? "good" : "warning"} message={headline(verdict)} note={verdict.note} />
  );
  if (task.over) {
    return (
      <div class="exercise">
        {outcome}
        <p>That ends this lesson.</p>
        {task.next_lesson && (
          <button class="primary" onClick={run(`lesson ${task.next_lesson}`)}>
            Next lesson
          </button>
        )}
      </div>
    );
  }
  return (
    <div class="exercise">
      <div aria-live="polite">{verdict?.passed && outcome}</div>
      <h2>
        Exercise {task.number} of {task.count}: {task.name}{" "}
        {task.points !== undefined && (
          <span class="tag">{task.points === 1 ? "1 point" : `${task.points} points`}</span>
        )}
      </h2>
      <Prose workspace={workspace} text={task.task ?? ""} />
      {task.listing && <pre class="code">{task.listing}</pre>}
      {task.listing && !isProgram && (
        <button onClick={() => workspace.amend({ view: "program" })}>Open it in the editor</button>
      )}
      <Entry
        label="Your answer"
        value={typed.text}
        placeholder="Your answer; join lines with then"
        onInput={(text) => setTyped({ text, isNew: text.trim() !== "" })}
        onEnter={judge}
      />
      <div class="row">
        <button class="primary" onClick={() => judge(typed.isNew ? typed.text : "")}>
          Judge {typed.isNew ? "this answer" : inView}
        </button>
      </div>
      <div class="row aids">
        <button onClick={run("hint")}>Hint</button>
        <button onClick={run("solution")}>Solution</button>
        <button onClick={run("skip")}>Skip</button>
      </div>
      <div ref={replies} aria-live="polite">
        {verdict?.passed === false && outcome}
        {hints.map((hint) => (
          <Message severity="note" message={hint} />
        ))}
        {solution && <pre class="code">{solution}</pre>}
      </div>
    </div>
  );
}

export function LessonPane({ workspace, lesson }: Props & { lesson: Lesson }) {
  // The button that opened the lesson is gone, and the keyboard goes on from its title.
  const title = useRef<HTMLHeadingElement>(null);
  useEffect(() => {
    if (document.activeElement === document.body) title.current?.focus();
  }, [lesson.title, workspace.visit]);
  return (
    <aside class="lesson" aria-label="Lesson">
      <h1 ref={title} tabIndex={-1}>
        {lesson.title}
      </h1>
      {!workspace.visit.isOwn && (
        <Message
          severity="note"
          message="This work came from a link, so it cannot see or add to your progress. The Lessons tab starts afresh."
        />
      )}
      <Prose workspace={workspace} text={lesson.text} />
      <Exercise workspace={workspace} lesson={lesson} />
    </aside>
  );
}
