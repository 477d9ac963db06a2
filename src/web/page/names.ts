// The names of the shell's files. They lie side by side, but for a teacher's course, which is laid out as on disk:
// course/TITLE/LESSON.lua and course/TITLE/solutions/EXERCISE.s. Progress is kept under the title.

const COURSE_FILE = /^course\/([^/]*)\/(?:([^/]+)\.lua|solutions\/([^/]+)\.s)$/s;
const MOST_LETTERS = 100;

/** A name that is one word of the shell's, and no option, path or hidden file. */
export function fileName(name: string) {
  const letters = [...name.slice(-2 * MOST_LETTERS).replace(/[^\p{L}\p{M}\p{N}_.+-]/gu, "_")];
  const word = letters.slice(-MOST_LETTERS).join("");
  return word === "course" ? "course_" : word.replace(/^[.-]|^$/, "_");
}

/** A course's file keeps its folders, and any other has none. */
export function pathName(path: string) {
  const [, title, lesson, exercise] = COURSE_FILE.exec(path) ?? [];
  if (title === undefined) return fileName(path);
  // The shell would take a folder whose name ends in .lua for a lesson.
  const folder = `course/${fileName(title).replaceAll(".", "_")}`;
  return lesson === undefined
    ? `${folder}/solutions/${fileName(`${exercise}.s`)}`
    : `${folder}/${fileName(`${lesson}.lua`)}`;
}

export const isOfCourse = (path: string) => COURSE_FILE.test(path);
export const isSolution = (path: string) => COURSE_FILE.exec(path)?.[3] !== undefined;
export const courseTitle = (path: string) => COURSE_FILE.exec(path)?.[1];
