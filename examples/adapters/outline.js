// Gives any page with headings two tools: one lists its sections, and the other reads one.

const headings = () => [...document.querySelectorAll("h1, h2, h3")];
const titleOf = (heading) => heading.textContent.trim();

document.modelContext.registerTool({
  name: "list_sections",
  description: "List the headings of the open page",
  inputSchema: { type: "object", properties: {} },
  annotations: { readOnlyHint: true },
  execute: () => ({ sections: headings().map(titleOf) }),
});

document.modelContext.registerTool({
  name: "read_section",
  description: "Read the text under one heading of the open page",
  inputSchema: {
    type: "object",
    properties: { heading: { type: "string", description: "A heading from list_sections" } },
    required: ["heading"],
  },
  annotations: { readOnlyHint: true, untrustedContentHint: true },
  execute({ heading }) {
    const all = headings();
    const at = all.findIndex((each) => titleOf(each) === heading);
    if (at < 0) throw new Error(`There is no heading "${heading}". Call list_sections.`);
    const section = new Range();
    section.selectNodeContents(document.body);
    section.setStartAfter(all[at]);
    if (all[at + 1]) section.setEndBefore(all[at + 1]);
    return section.toString().trim();
  },
});
