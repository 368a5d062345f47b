// The blobs, responses and images in what a tool returns.

/** How a PNG, a JPEG, a GIF and a WebP begin in base64. Providers take no other image. */
const TAKEN_IMAGE = /^(iVBOR|\/9j\/|R0lGOD|UklGR)/;

/** @param {Blob} blob */
async function bytesOf(blob) {
  if (blob.size > LIMITS.result) throw new Error(`it holds ${blob.size} bytes, over the limit of ${LIMITS.result}`);
  return new Uint8Array(await blob.arrayBuffer());
}

/** @param {Uint8Array} bytes */
function base64(bytes) {
  let binary = "";
  for (let at = 0; at < bytes.length; at += 8192) binary += String.fromCharCode(...bytes.subarray(at, at + 8192));
  return btoa(binary);
}

/** Its text, or else its bytes. @param {Blob} blob @returns {Promise<{text: string} | {base64: string}>} */
async function bodyOf(blob) {
  const bytes = await bytesOf(blob);
  try {
    const text = new TextDecoder(/charset="?([\w-]+)/.exec(blob.type)?.[1], { fatal: true }).decode(bytes);
    return text.includes("\0") ? { base64: base64(bytes) } : { text };
  } catch {
    return { base64: base64(bytes) };
  }
}

/** @param {Blob & {name?: string}} blob */
export const blobContent = async (blob) => ({
  name: blob.name,
  type: blob.type || undefined,
  size: blob.size,
  ...(await bodyOf(blob)),
});

/** A tool's whole result, where that is an image or a sound. @param {Blob} blob */
export async function asMedia(blob) {
  const type = /^(image|audio)\//.exec(blob.type)?.[1];
  return type && { content: [{ type, mimeType: blob.type, data: base64(await bytesOf(blob)) }] };
}

/** @param {Response} response @param {boolean} whole it is all that the tool has returned */
export async function responseContent(response, whole) {
  const { ok, status, type, url } = response;
  if (type.startsWith("opaque")) return { body: "[the page may not read this response]" };
  // What a server's error means for the call is for the bridge to judge, and it sees only real requests.
  const error = whole && !ok && (status < 500 || !url) ? `HTTP ${status}` : undefined;
  if (response.bodyUsed || response.body?.locked) return { error, status, body: "[the page has read it already]" };
  const blob = await response.clone().blob();
  const media = whole && ok && (await asMedia(blob));
  if (media) return media;
  const body = await bodyOf(blob);
  return { error, status, type: blob.type || undefined, ...("text" in body ? { body: body.text } : body) };
}

/** Makes a PNG of an image block of another type that the browser can draw, such as AVIF or BMP. @param {any} block */
export async function convertImage(block) {
  try {
    const data = block.data.replace(/^data:[^,]*,/, "");
    if (TAKEN_IMAGE.test(data)) return;
    const bitmap = await createImageBitmap(new Blob([Uint8Array.from(atob(data), (byte) => byte.charCodeAt(0))]));
    const canvas = new OffscreenCanvas(bitmap.width, bitmap.height);
    canvas.getContext("2d")?.drawImage(bitmap, 0, 0);
    Object.assign(block, { data: base64(await bytesOf(await canvas.convertToBlob())), mimeType: "image/png" });
  } catch {
    // The bridge says what it has left out.
  }
}
