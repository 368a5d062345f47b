// What the server sends: see feed.py, timeline.py and screens.py.

interface TabState { id: string; site: number; url: string; allowed: boolean; private: boolean }
interface BrowserState { tabs: TabState[]; sites: number; closed: boolean; failure: string }
interface Picture { jpeg: string; width: number; height: number }

interface Schema {
  type?: string | string[];
  description?: string;
  default?: unknown;
  enum?: unknown[];
  const?: unknown;
  title?: string;
  oneOf?: Schema[];
  anyOf?: Schema[];
  format?: string;
  writeOnly?: boolean;
  minimum?: number;
  maximum?: number;
  properties?: Record<string, Schema>;
  required?: string[];
}
interface Tool { name: string; description: string; origin: string; schema: Schema; marks: string[] }

interface Approval {
  id: string;
  kind: "approval" | "form" | "confirm" | "prompt" | "site";
  principal: string;
  client: string;
  headline: string;
  text: string;
  values: string;
  default: string;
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
  result: string;
  outcome?: string;
  duration_ms?: number;
}
interface ToolsRow { kind: "tools"; id: string; time: number; added: string[]; removed: string[]; changed: string[]; more: number }
interface RestartRow { kind: "restart"; id: string; time: number; what: string }
type Row = CallRow | ToolsRow | RestartRow;

interface Hello { operator: string; principal: string; principals: string[] }
interface Update { hello?: Hello; browser?: BrowserState; tools?: Tool[]; approvals?: Approval[]; timeline?: Row[] }
