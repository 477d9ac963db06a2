// A lesson as the page shows it, followed from the results of the lesson's own commands.
import type { Outcome } from "../worker/protocol.ts";
import type { Work } from "./link.ts";
import { courseTitle, isOfCourse } from "./names.ts";
import type { Opening, Task, Verdict } from "./results.ts";

export interface Lesson extends Opening {
  hints: string[];
  solution?: string;
  verdict?: Verdict;
}

function atTask({ title, text }: Opening, task: Task): Lesson {
  return { title, text, task, hints: [] };
}

export function follow(lesson: Lesson | undefined, { command, result }: Outcome["lesson_results"][number]) {
  if (!result) return lesson;
  if (command === "lesson") return atTask(result as Opening, (result as Opening).task);
  if (!lesson) return undefined;
  switch (command) {
    case "task":
    case "skip":
      return atTask(lesson, result);
    case "hint":
      return { ...lesson, hints: [...new Set([...lesson.hints, (result as { hint: string }).hint])] };
    case "solution":
      return { ...lesson, solution: (result as { solution: string }).solution };
    case "answer": {
      const verdict = result as Verdict;
      return { ...(verdict.task ? atTask(lesson, verdict.task) : lesson), verdict };
    }
    default:
      return lesson;
  }
}

export const courseFiles = (work: Work) => new Map([...work.files].filter(([name]) => isOfCourse(name)));

/** Nothing for wavesh's own course. */
export const titleOfCourse = (work: Work) => [...work.files.keys()].map(courseTitle).find(Boolean);

/** What follows `wavesh learn` to name the course: nothing for wavesh's own. */
export function courseWords(work: Work) {
  const title = titleOfCourse(work);
  return title ? [`course/${title}`] : [];
}
