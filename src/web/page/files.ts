// Files that the user drops, chooses or saves, and the program in the editor.
import { FIRST_PROGRAM } from "./examples.ts";
import { bytesOf, emptyWork, textOf } from "./link.ts";
import { fileName, isOfCourse, isSolution, pathName } from "./names.ts";
import type { Workspace } from "./workspace.ts";

const MOST_BYTES = 64 << 20;
const MOST_FILES = 1000;
/** Beside the program, for the checks to read. The page lists no file whose name starts with a dot. */
export const DRAFT = ".draft.s";

/** Data for a buffer or a matrix, and scripts, which run only when a line names them. */
const NOT_PROGRAMS = /\.(npy|csv|bin|wsh|inc|h)$/i;

export interface Program {
  name: string;
  /** Nothing for a code object. */
  text?: string;
}

/** An exercise has a file of its own, named as grading wants it, which starts as its listing. */
export function programOf({ work, status, lesson }: Workspace): Program {
  const chosen = work.program ?? fileName(`${lesson?.task.name ?? "program"}.s`);
  const name = status?.debugged && work.draft === undefined ? status.debugged : chosen;
  const content = work.files.get(name);
  const first = work.lesson ? (lesson?.task.listing ?? "") : FIRST_PROGRAM;
  return { name, text: work.draft ?? (content ? textOf(content) : first) };
}

export function edit(workspace: Workspace, draft: string) {
  const { name } = programOf(workspace);
  const saved = workspace.work.files.get(name);
  workspace.amend({ program: name, draft: saved && textOf(saved) === draft ? undefined : draft });
}

function replace(workspace: Workspace, name: string, content: Uint8Array) {
  void workspace.write(name, content);
  workspace.forgetSessions(name);
}

/** Makes the file what the editor shows, and gives its name. */
export function saveProgram(workspace: Workspace) {
  const { name, text } = programOf(workspace);
  const { work } = workspace;
  if (text !== undefined && (work.draft !== undefined || !work.files.has(name)))
    replace(workspace, name, bytesOf(text));
  workspace.amend({ program: name, draft: undefined });
  return name;
}

export const debugLine = (workspace: Workspace) =>
  `debug ${saveProgram(workspace)} ${workspace.work.launch ?? ""}`.trim();

/** A file, with its path from the folder that was dropped or chosen. */
export interface Arrival {
  path: string;
  file: File;
}

/** Where it would lie in a course. Lessons that come without their folder share one title. */
const pathInCourse = ({ path }: Arrival) => `course/${path.includes("/") ? path : `Your course/${path}`}`;

/** Lua files are a teacher's course. Of other files, the first that could be a program is opened. */
export async function takeFiles(workspace: Workspace, all: Arrival[]) {
  const visible = all.filter(({ file }) => !file.name.startsWith("."));
  const ofCourse = visible.filter((arrival) => isOfCourse(pathInCourse(arrival)));
  const isCourse = ofCourse.some((arrival) => !isSolution(pathInCourse(arrival)));
  const taken = isCourse ? ofCourse : visible.filter(({ path }) => path.split("/").length <= 2);
  if (taken.length === 0) return workspace.tell("There is no file in that.");
  if (taken.length > MOST_FILES) return workspace.tell(`That is over the page's limit of ${MOST_FILES} files.`);
  const tooLarge = taken.find(({ file }) => file.size > MOST_BYTES);
  if (tooLarge) return workspace.tell(`${tooLarge.path} is over the page's limit of ${MOST_BYTES >> 20} MiB.`);
  const read = await Promise.all(
    taken.map(async (arrival) => {
      const name = isCourse ? pathName(pathInCourse(arrival)) : fileName(arrival.file.name);
      return [name, new Uint8Array(await arrival.file.arrayBuffer())] as const;
    }),
  );
  if (isCourse) {
    return workspace.open({ work: { ...emptyWork(), files: new Map(read), view: "lessons" }, isOwn: true, held: [] });
  }
  const program = read.find(([name]) => !NOT_PROGRAMS.test(name))?.[0];
  workspace.checkpoint();
  if (program && workspace.work.draft !== undefined) saveProgram(workspace);
  for (const [name, content] of read) replace(workspace, name, content);
  if (!program) {
    workspace.amend({});
    return workspace.tell(`A line at the prompt can now use ${read.map(([name]) => name).join(", ")}.`);
  }
  if (workspace.status?.debugged && workspace.status.debugged !== program) void workspace.click("detach");
  workspace.amend({ program, view: "program", launch: undefined });
  await workspace.click(`debug ${program}`);
}

/** A course's solutions lie two folders down. */
async function filesUnder(entry: FileSystemEntry, depth = 2): Promise<Arrival[]> {
  if (entry.isFile) {
    const file = await new Promise<File>((resolve, reject) => (entry as FileSystemFileEntry).file(resolve, reject));
    return [{ path: entry.fullPath.slice(1), file }];
  }
  const reader = (entry as FileSystemDirectoryEntry).createReader();
  const found: Arrival[] = [];
  while (depth > 0) {
    const batch = await new Promise<FileSystemEntry[]>((resolve, reject) => reader.readEntries(resolve, reject));
    if (batch.length === 0) break;
    for (const child of batch) found.push(...(await filesUnder(child, depth - 1)));
  }
  return found;
}

export async function droppedFiles({ items }: DataTransfer) {
  const groups = [...items].map(async (item) => {
    const [entry, file] = [item.webkitGetAsEntry(), item.getAsFile()];
    if (entry?.isDirectory) return filesUnder(entry);
    return file ? [{ path: file.name, file }] : [];
  });
  return (await Promise.all(groups)).flat();
}

export function download(name: string, content: Uint8Array) {
  const link = document.createElement("a");
  link.href = URL.createObjectURL(new Blob([content.slice()], { type: "application/octet-stream" }));
  link.download = fileName(name);
  link.click();
  URL.revokeObjectURL(link.href);
}
