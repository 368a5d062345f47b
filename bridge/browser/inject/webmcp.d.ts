// WebMCP as Chromium 156 has it, and the shapes that the page scripts share. Only the checker reads this.

interface ToolDefinition {
  name: string;
  title?: string;
  description: string;
  inputSchema?: object | string;
  annotations?: Record<string, unknown>;
  execute(input: any, options: any): unknown;
}

interface ListedTool extends Omit<ToolDefinition, "execute"> {
  window: Window;
}

interface ModelContext extends EventTarget {
  registerTool(tool: ToolDefinition, options?: { signal?: AbortSignal }): Promise<void>;
  getTools(): Promise<ListedTool[]>;
  executeTool(tool: ListedTool, input: object, options?: { signal?: AbortSignal }): Promise<string | null>;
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

interface Window {
  navigation?: {
    addEventListener(
      type: "navigate",
      listener: (event: { downloadRequest: string | null; destination: { sameDocument: boolean } }) => void,
    ): void;
  };
}

interface Registration {
  serial: number;
  stop: AbortController;
  early: boolean;
  hints: Record<string, unknown>;
}

interface LiveTool {
  /** Changes when the definition does. */
  id: number;
  definition: string;
  handle: ListedTool;
  form?: HTMLFormElement;
  /** Set when the shim has wrapped the tool's `execute`. */
  serial?: number;
}

interface Reply {
  kind: string;
  text: string;
}

interface Call {
  id: string;
  /** Aborts the page's work. */
  stop: AbortController;
  /** For a form: aborts once the call has ended, however it ended. */
  over?: AbortController;
  end(reply: Reply): void;
  hurry(): void;
  /** The shim's number for the run, once it has begun. */
  began?: number;
  waiting?: boolean;
  modals: Element[];
  form?: HTMLFormElement;
  filled: Promise<boolean>;
  markFilled(pending: boolean): void;
  submitted: Promise<boolean>;
  markSubmitted(submitted: boolean): void;
  shown?: string;
}

declare const LIMITS: { tools: number; schema: number; description: number; result: number };
