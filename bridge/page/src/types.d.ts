// WebMCP as Chromium 156 has it, and the shapes that the page scripts share. Only the checker reads this.

interface ToolDefinition {
  name: string;
  title?: string;
  description: string;
  inputSchema?: object | string;
  /** In the draft. Chromium drops it. */
  outputSchema?: object | string;
  annotations?: Record<string, unknown>;
  execute(input: any, options: any): unknown;
}

interface ListedTool extends Omit<ToolDefinition, "execute"> {
  window: Window;
}

interface ModelContext extends EventTarget {
  registerTool(tool: ToolDefinition, options?: { signal?: AbortSignal }): Promise<void>;
  getTools(): Promise<ListedTool[]>;
  executeTool(tool: ListedTool, input: unknown, options?: { signal?: AbortSignal }): Promise<string | null>;
}

interface ToolEvent extends Event {
  toolName?: string;
}

interface Document {
  modelContext: ModelContext;
}

interface SubmitEvent {
  agentInvoked: boolean;
  respondWith(answer: unknown): void;
}

interface NavigateEvent extends Event {
  downloadRequest: string | null;
  navigationType: "push" | "replace" | "reload" | "traverse";
  userInitiated: boolean;
  sourceElement?: (Element & { form?: HTMLFormElement }) | null;
  destination: { url: string; sameDocument: boolean };
}

interface Window {
  navigation?: {
    addEventListener(type: "navigate", listener: (event: NavigateEvent) => void, more?: AddEventListenerOptions): void;
  };
}

declare const scheduler: { postTask(callback: () => void, options?: { priority: "user-blocking" }): Promise<void> };

interface Registration {
  serial: number;
  stop: AbortController;
  early: boolean;
  hints: Record<string, unknown>;
  /** Its `outputSchema` as JSON text, or null if that has none. */
  output?: string | null;
  /** The page's world says so, so it is a label and no ground for trust. */
  adapted: boolean;
  adapter?: RunningAdapter;
  /** As the page gave it. */
  tool: ToolDefinition;
  /** It came through `provideContext`. */
  provided?: boolean;
}

interface AdapterHeader {
  slot: string;
  /** Its script's name in a stack, which changes with its text. */
  url: string;
  includes: string[];
  excludes: string[];
  waitsForDom: boolean;
  inFrames: boolean;
}

interface RunningAdapter {
  url: string;
  text: string;
  faults: [line: number, message: string][];
  /** The errors behind them. */
  noted: Set<unknown>;
  /** Aborts when a newer version takes its place. */
  retired: AbortController;
}

interface LiveTool {
  /** Changes when the definition does. */
  id: number;
  definition: string;
  handle: ListedTool;
  form?: HTMLFormElement;
  /** The bridge has made it of a form with no `toolname`. */
  ordinary?: boolean;
  /** Fills such a form. Chromium fills the others. */
  fill?: FillForm;
  /** Set when the shim has wrapped the tool's `execute`. */
  serial?: number;
}

interface Reply {
  kind: string;
  text: string;
}

/** Where a value is in what a tool has returned. */
interface Spot {
  key: string | number;
  /** The object that holds it, and where that is. */
  holder?: unknown;
  up?: Spot;
  /** How many getters were read to get here. */
  getters: number;
  /** A collection or a promise lies on the way here. */
  indirect?: boolean;
}

/** What the bridge asks for. */
interface Order {
  id: string;
  name: string;
  /** The id of the definition that policy was checked against. */
  definition: number;
  /** JSON text. */
  input: string;
  /** The one that has to be still in place, or 0. */
  registration: number;
  /** A form's fingerprint when a person said yes, or "". */
  print: string;
  /** The URL that the call was made for, or "". */
  url: string;
  /** The earlier calls that the bridge has done with. */
  finished: string[];
  /** The page's registrable domain, by the Public Suffix List. */
  domain: string;
  waived: boolean;
  onlyReads: boolean;
  /** Whether a person could answer a modal in the page. */
  attended: boolean;
  /** Those that `stageFile` has brought. One with no field is for a chooser. */
  files: { key: string; field: string | null; name: string; type: string; at: number }[];
}

/** A call as the observer has it. */
interface Call {
  id: string;
  /** Aborts the page's work. */
  stop: AbortController;
  waiters: Set<() => unknown>;
  /** The shim's number for the run, once it has begun. */
  began?: number;
  answer?: Reply;
  unsent?: Reply & { at: number };
  refusal?: Reply;
  /** What the tracker last reported. */
  state: { quiet: boolean; waits?: boolean; postponed?: boolean; spans?: number[][] };
  /** The numbers of its central requests. */
  reads: Set<number>;
  writes: Set<number>;
  refusedWrites: number;
  /** It has navigated, thrown or been stopped, so no other sign is to be waited for. */
  concluded?: boolean;
  leaving?: boolean;
  lingering?: number;
  waiting?: boolean;
  attended: boolean;
  /** Those for its form, and those that no chooser has got yet. */
  files: { field: string | null; file: File }[];
  modals: Element[];
  /** Set once it has changed the tools, to those that it withdrew. */
  retooled?: Set<string>;
  /** The document's counts at the start. */
  mutations: number;
  downloads: number;

  form?: HTMLFormElement;
  input: Record<string, unknown>;
  /** The fields that the call fills. */
  given: string[];
  /** Aborts once the form is free for the next call. */
  over?: AbortController;
  recordEdits(): void;
  changedSinceFilled?(): Control[];
  url?: string;
  /** Whether a yes that was given before the filling still covers the form. */
  covered(): boolean;
  approved: boolean;
  /** Policy let it run as an ordinary form that only searches. */
  mustSearch?: boolean;
  /** It was to submit itself, and waits for a second yes instead. */
  diverted?: boolean;
  /** It was to submit itself before a timer of the filling's had run, and waits for that. */
  early?: boolean;
  /** The form's fingerprint while it waits for a yes. */
  shown?: string;
  /** How often the bridge has been told what it holds. */
  showings?: number;
  /** A request of its own has been answered since it was shown, and may have changed it. */
  lookedUp?: boolean;
  /** The last of its requests to end has failed. */
  lookupFailed?: boolean;
  /** For a search that ran as it was filled, the page's lines before that. Its changes count from there. */
  earlierLines?: string[];
  filled?: Map<string, string[]>;
  /** A person has clicked or typed in the page. */
  touched?: boolean;
  pressed?: boolean;
  blocked?: boolean;
}

/** How a page sets a line apart. An `error` is a message that is styled as one. */
type LineKind = "error" | "warning" | "alert" | "message" | "other";

/** What is remembered of a form that was sent, to know it again in the site's reply. Values are hashed. */
interface SentForm {
  names: string[];
  route: string[];
  /** The fields that had a value. */
  filled: string[];
  /** Those that show whether the page took the form, and what they held. */
  telling: string[];
  held: string[];
}

/** The page as it was just before a form was sent or an act's input arrived. */
interface Watch {
  text: import("./reading/isolated/new-text.js").NewText;
  /** Undefined in a later document. */
  form?: HTMLFormElement;
  sent: SentForm | null;
  values: string[];
  typed?: { control: Control; text: string };
  markedBefore: Control[];
  /** Those that the browser's own check has failed since. */
  foundInvalid: Set<Control>;
  modals: Element[];
  animations: Animation[];
  over: AbortController;
}

interface ActOrder {
  id: string;
  /** An `ActName` of browser/controls/acts.py. */
  action: string;
  /** It goes to the element that has the focus already. */
  atFocus: boolean;
  files: Order["files"];
  text: string;
  /** The one that is pressed, without its modifiers. */
  key: string;
  rules: FormRules;
  domain: string;
  finished: string[];
}

/** An act as the observer has it. */
interface Act {
  id: string;
  /** What it types in. */
  field?: HTMLElement;
  rules: FormRules;
  over: AbortController;
  /** All of its input has arrived. */
  given?: boolean;
}

interface FormRules {
  /** The form tools that policy neither denies nor asks about. */
  free: string[];
  formsAreTools: boolean;
}

interface PressedForm {
  form: HTMLFormElement;
  /** The document or shadow tree that it was in. */
  root: ParentNode;
  held: Map<string, string[]>;
  /** What it held before it was filled. */
  before: Map<string, string[]>;
  /** What a `formdata` handler has put in place of `held`. */
  rewritten: [name: string, values: string[]][];
  /** The serials of the files that it held. */
  files: (number | undefined)[];
  destination: string;
  /** Nothing but `held` may go out. */
  binding: boolean;
}

/** What set a task off. */
interface Cause {
  /** `act`: the tool or the submit. `guess`: unknown, during a call. `fill`: filling the form. `person`: a person's
   * click while the form waits for a yes. `restore`: putting its defaults back. */
  role: "page" | "act" | "guess" | "fill" | "person" | "restore";
  run?: Run;
  /** The person's click was on the form itself. */
  near?: boolean;
  /** The request whose response led to this task. */
  via?: Exchange;
}

interface Work {
  /** An `aside` is a request that is not central. A `step` is anything that is expected to be quick. */
  kind: "write" | "read" | "aside" | "timer" | "interval" | "step";
  began: number;
  due?: number;
  /** A write that came while its form had no yes. */
  mayBeHeld?: boolean;
}

interface Outgoing {
  method: string;
  url: URL;
  body: unknown;
  writes: boolean;
  endpoint: string;
  fields?: Field[];
  content?: number;
}

type Field = [name: string, value: string];
type Ending = { status?: number; landed?: string; failure?: string };

/** A request that a call has sent. */
interface Exchange {
  n: number;
  run: Run;
  request: Outgoing;
  central: boolean;
  ending?: Ending;
  done(): void;
  /** The one whose response led to it. */
  before?: Exchange;
  awaitedBy: Set<Run>;
}

/** A call as the tracker has it. */
interface Run extends Record<"act" | "guess" | "fill", Cause> {
  id: string;
  form?: { name: string; submitsItself: boolean; needsYes: boolean; reads: boolean };
  ordinaryForm?: HTMLFormElement;
  filledAt?: number;
  /** Something else has changed the route since its form was submitted. */
  rerouted?: boolean;
  /** Its id, if it is an act. */
  actId?: string;
  /** The forms that an act has had the page make a `FormData` of. */
  formsRead?: Set<HTMLFormElement>;
  /** Its arguments, by which a request can be known to carry them. */
  given: Field[];
  domain: string;
  onlyReads: boolean;
  answered?: boolean;
  exchanges: Exchange[];
  url: string;
  open: boolean;
  /** The bridge is waiting for its reply. */
  awaited: boolean;
  /** When its causes become the page's own. */
  expires: number;
  filling: boolean;
  acted?: boolean;
  /** It has answered, or a write of its has been answered. */
  decided?: boolean;
  /** The time of its last step forward, and how many it has taken. */
  since: number;
  steps: number;
  pending: Set<Work>;
  /** Its tasks that are not over yet. */
  tasks: number;
  quiet: boolean;
  timer?: number;
  /** When its tasks ran, by the wall clock. */
  spans: number[][];
  /** The endpoints that it has heard from. */
  heard: Set<string>;
  /** Its form has its yes, and the gate has let the filling's writes go. */
  approved?: boolean;
  writesReleased?: boolean;
  /** It has turned to something whose reply comes in a task of unknown origin. */
  reaches?: boolean;
  loading?: () => void;
  starting?: () => void;
}

/** The lists of base/words.toml, by table and key. Only the isolated world has them. */
declare const WORDS: Record<string, Record<string, string[]>>;
declare const LIMITS: {
  rows: number;
  items: number;
  tools: number;
  forms: number;
  choices: number;
  schema: number;
  description: number;
  result: number;
};
declare const TIMING: Record<
  | "animation"
  | "burst"
  | "grace"
  | "churn"
  | "inputReported"
  | "lookAgain"
  | "formRegisters"
  | "images"
  | "route"
  | "followUp"
  | "sendsLater"
  | "actSendsLater"
  | "postponed"
  | "sideRequest"
  | "routeData"
  | "noSign"
  | "busy"
  | "held"
  | "linger"
  | "partOfAResult"
  | "rest"
  | "restless"
  | "published",
  number
>;
/** A CDP binding that only the observer's world has. */
declare function tellBridge(json: string): void;

type Control = HTMLInputElement | HTMLSelectElement | HTMLTextAreaElement;
type FillForm = (call: Call, form: HTMLFormElement, input: Record<string, unknown>) => Promise<void>;
/** The page's ordinary forms by tool name. `isTaken` says whether one of the site's own tools has a name. */
type OrdinaryTools = (
  isTaken: (name: string) => boolean,
) => Map<string, { form: HTMLFormElement; definition: string; fill: FillForm }>;
