// What `loadStandings` gives, as far as the home page uses it.

export type Lesson = {
  code: string;
  title: string;
  course: string;
  module: string | null;
  minutes: number | null;
  question_count: number;
  state: "locked" | "ready" | "started" | "completed" | "mastered";
  already_known: boolean;
  placed: boolean;
  missing: string[];
  prerequisites: { code: string; title: string; outside: boolean }[];
};

export type Outline = {
  code: string;
  title: string;
  summary: string;
  binding_locks: boolean;
  modules: { code: string; title: string }[];
  lessons: Lesson[];
};

export type Standings = {
  lessons: Map<string, Lesson>;
  outlines: Outline[];
  /** The codes of the learner's own courses. */
  chosen: string[];
  goal?: string | null;
  next_lesson: string | null;
};
