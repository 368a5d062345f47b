// The file that the browser's PDF viewer shows.

/** In base64. Empty if the address no longer gives a PDF, as with the reply to a form, or one of at most `most` bytes. @param {number} most */
export async function pdfBytes(most) {
  const response = await fetch(location.href, { mode: "same-origin", redirect: "error", cache: "force-cache" });
  const parts = [];
  let size = 0;
  for (const reader = response.body?.getReader(); reader && size <= most; ) {
    const { value } = await reader.read();
    if (!value) break;
    parts.push(value);
    size += value.length;
  }
  const file = new Blob(parts);
  if (size > most || !(await file.slice(0, 1024).text()).includes("%PDF-")) return "";
  return /** @type {any} */ (new Uint8Array(await file.arrayBuffer())).toBase64();
}
