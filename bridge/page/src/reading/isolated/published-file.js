// Runs in a world of its own, where the page's Content Security Policy does not forbid the request.

/**
 * The text of a file of this origin, cut soon after `most` bytes, or "" if there is none. A redirect is not followed:
 * it mostly leads to a sign-in page, which would then send the person back here.
 * @param {string} url @param {number} most
 */
export async function publishedFile(url, most) {
  try {
    const response = await fetch(url, {
      mode: "same-origin",
      redirect: "manual",
      cache: "no-cache",
      headers: { Accept: "application/json" },
      signal: AbortSignal.timeout(TIMING.published),
    });
    const reader = response.body?.getReader();
    const parts = [];
    for (let size = 0; reader && response.ok && size <= most; ) {
      const { value } = await reader.read();
      if (!value) break;
      parts.push(value);
      size += value.length;
    }
    await reader?.cancel();
    return await new Blob(parts).text();
  } catch {
    return "";
  }
}
