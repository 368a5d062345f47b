// The page's world, after the tracker: wraps WebMCP, and adds its earlier forms.

import { acceptAdapters } from "../adapters/page/runner.js";
import { printAsNative } from "../tracking/page/wrap.js";
import { provideModelContext } from "../webmcp/page/context.js";
import { provideEarlyApi } from "../webmcp/page/early-api.js";
import { followAborts } from "../webmcp/page/execute.js";
import { followFormAnswers } from "../webmcp/page/form-answers.js";
import { provideNavigatorContext } from "../webmcp/page/mcp-b.js";
import { watchForPolyfills } from "../webmcp/page/polyfills.js";
import { wrapRegistry } from "../webmcp/page/registry.js";
import { keepSupplied } from "../webmcp/page/supplied.js";

printAsNative();
keepSupplied();
provideModelContext();
acceptAdapters();
followAborts();
wrapRegistry();
followFormAnswers();
provideEarlyApi();
provideNavigatorContext();
watchForPolyfills();
