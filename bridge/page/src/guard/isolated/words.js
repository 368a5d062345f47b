// The English words from which a form's purpose is guessed.

export const SIGNS_IN = /\b((log|sign) ?(in|on)|sso|2fa|mfa|otp)\b/;
export const SEARCHES = /\b(search\w*|find|filter|look ?up)\b/;
export const ACTS = new RegExp(
  "\\b((log|sign) ?(out|off)|delete|remove|destroy|purge|clear|reset|(un)?subscribe|cancel|save|add|create|update|edit" +
    "|replace|send|buy|pay|checkout|approve|reject|confirm|vote|transfer|run|execute|restart|enable|disable)\\b",
);
/** Fewer words than a button's, since a filter may well offer "Buy", "Transfer" or "Last update". */
export const ORDERS = new RegExp(
  "\\b((log|sign) ?(out|off)|delete|remove|destroy|purge|erase|wipe|(un)?subscribe|cancel|save|replace|send|approve|reject|execute)\\b" +
    "(?! (date|time|at|by|reason|status)\\b)",
);
export const COMMAND = /^_?(act|action|do|cmd|command|op|operation|method|task)$/i;
export const QUERY = /^(q|query|search|keywords?)$/;
export const ECHOES = /\b(sort|order|ordering|orderby|sortby|next|return|redirect|referr?er)\b/;
export const SENDS = /\b(save|submit|send|add|create|update|apply|post|upload|confirm|ok|go|search|find|filter)\b/;
export const DISMISSES = /^(cancel|close|clear|reset|back|dismiss)$/;
