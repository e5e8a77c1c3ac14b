// What a question's control and the card around it may ask of each other.

export type Response = Record<string, any>;
export type Option = { key: string; html: string; text: string };
export type Part = {
  name: string;
  label: string;
  input: string;
  precision: string | null;
  /** How a typed part is read. The server's preview needs all of it back. */
  format?: { shape?: number[]; unit?: boolean };
};
export type Fault = { part?: string; message: string };

/** The fields of the API's question that a control draws. */
export type Question = {
  kind: string;
  variant: string;
  parts: Part[];
  choices: Option[];
  data: any;
};

export type PartMark = {
  verdict: "right" | "wrong" | "follow_through";
  read_as: string;
  mistake: string | null;
  feedback: string | null;
  feedback_html: string | null;
  ticks?: Record<string, "right" | "wrong">;
  entries?: (string | string[])[];
};
export type Marks = Record<string, PartMark>;
export type Mark = { correct: boolean; score: number; parts: Marks };

/**
 * The inputs of a marked kind. Each change sends an `input` event that bubbles, which keeps the
 * draft. Several may be in one form, so none has a fixed id or a fixed name for its radio buttons.
 */
export type Fields = {
  element: HTMLElement;
  /** The response so far. An empty one has only empty strings, lists and objects. */
  read(): Response;
  /** Show a response, which may be partial, empty, or from before the question was edited. */
  write(response: Response): void;
  lock(locked: boolean): void;
  /** Show the marks, or with `{}` remove them. */
  mark(marks: Marks): void;
  /** The marks in words, for a screen reader. */
  describe(marks: Marks): string;
  isFilled(): boolean;
  /** Like `isFilled`, but points the learner to what is missing. */
  requireAll(): boolean;
  /** Show faults beside their parts, and return whether any was shown. */
  refuse(faults: Fault[]): boolean;
};

/** All that fields ask of their card. */
export type FieldsCard = Pick<Card, "question" | "prompt" | "previewTyping">;
export type DrawFields = (question: Question, card: FieldsCard, kinds: FieldsByKind) => Fields;
export type FieldsByKind = Record<string, DrawFields>;

/** All that comes after the prompt. One that calls `card.answer` has `mark` and `wait` too. */
export type Control = {
  element: HTMLElement;
  read(): Response;
  restore(response: Response, mark?: Mark): void;
  refuse(problem: { status: number; message: string; errors: Fault[] }): void;
  mark?(receipt: Mark, response: Response): void;
  wait?(): void;
};

/** The learner's `Card`, or a `StaffCard`. */
export type Card = {
  question: Question;
  place: { inReview?: boolean };
  /** Already in place. Fields that go in gaps of it move it into their own element. */
  prompt: Element;
  hints: HTMLElement;
  solution: HTMLElement;
  errors: HTMLElement;
  /** Say in `output` how a box is read, whenever it changes. `cancel` drops a reading yet to come. */
  previewTyping(
    box: HTMLElement,
    output: HTMLElement,
    part: Pick<Part, "input" | "format">,
    read: () => unknown,
  ): { cancel(): void; refresh(): void };
  keepDraft(): void;
  drawHintButton(): HTMLElement | null;
  revealSolution(response?: Response): Promise<{ html: string; rubric: Option[] }>;
  showSolution(html: string, options: { open: boolean }): void;
  /** Send a response. The outcome goes to the control's `mark`, `refuse` or `wait`. */
  answer(response: Response): Promise<void>;
  /** For a run: send one step and get its receipt, get the steps so far, and get the solution. */
  answerStep(response: Response): Promise<Mark>;
  loadRun(): Promise<object | null>;
  loadRunSolution(): Promise<string>;
};
