// What the server sends: see feed.py, timeline.py and screens.py.

interface Alert {
  id: string;
  time: number;
  text: string;
}
interface Place {
  conversation: string;
  site: string;
  origin: string;
}
interface TabState extends Place {
  id: string;
  url: string;
  allowed: boolean;
  private: boolean;
  alerts: Alert[];
}
interface BrowserState {
  tabs: TabState[];
  sites: number;
  /** The sites that were opened in mid-conversation. */
  opened: Place[];
  opens_sites: boolean;
  closed: boolean;
  failure: string;
}
interface Picture {
  jpeg: string;
  width: number;
  height: number;
}

interface Schema {
  type?: string | string[];
  description?: string;
  default?: unknown;
  enum?: unknown[];
  "x-tabbridge-labels"?: unknown[];
  items?: Schema;
  const?: unknown;
  title?: string;
  oneOf?: Schema[];
  anyOf?: Schema[];
  allOf?: Schema[];
  minLength?: number;
  format?: string;
  writeOnly?: boolean;
  minimum?: number;
  maximum?: number;
  properties?: Record<string, Schema>;
  required?: string[];
}
interface Tool {
  name: string;
  description: string;
  origin: string;
  schema: Schema;
  marks: string[];
}

interface Approval {
  id: string;
  kind: "approval" | "form" | "confirm" | "prompt" | "site" | "write";
  principal: string;
  tab: string;
  tool: string;
  page: { url: string; title: string; framed_by: string } | null;
  client: string;
  headline: string;
  text: string;
  values: string;
  revision: number;
  corrected: boolean;
  obstacle: string;
  default: string;
  secret: boolean;
  offers: "always" | "browse" | "";
  offer: string;
}
interface Answered {
  yes: boolean;
  always: boolean;
  browse: boolean;
  by: string;
}

interface CallRow {
  kind: "call";
  id: string;
  time: number;
  tool: string;
  client: string;
  subject: string | null;
  origin: string | null;
  arguments: string;
  approved_by: string | null;
  waiting_for: string;
  approved_in?: "live_view";
  declined_by?: string;
  cancelled_by?: string;
  corrected: boolean;
  sent?: string;
  writes?: string;
  files?: string;
  blocks?: ({ text: string } | { image: string })[];
  notes?: string;
  outcome?: string;
  duration_ms?: number;
}
interface ToolsRow {
  kind: "tools";
  id: string;
  time: number;
  added: string[];
  removed: string[];
  changed: string[];
  more: number;
}
interface RestartRow {
  kind: "restart";
  id: string;
  time: number;
  what: string;
}
interface AlertRow extends Alert {
  kind: "alert";
}
type Row = CallRow | ToolsRow | RestartRow | AlertRow;

interface Hello {
  operator: string;
  principal: string;
  principals: string[];
}
interface Update {
  hello?: Hello;
  browser?: BrowserState;
  tools?: Tool[];
  own_tools?: Tool[];
  conversations?: Record<string, Tool[] | null>;
  approvals?: Approval[];
  answered?: Record<string, Answered>;
  timeline?: Row[];
  running?: string[];
}
