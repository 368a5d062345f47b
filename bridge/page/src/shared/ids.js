// Numbers that are never used twice in a document.

let lastId = 0;
export const nextId = () => ++lastId;
