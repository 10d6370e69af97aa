// Carries questions to `battleodds serve`. The one-file workbench has web/carrier.js instead.

/**
 * @typedef {object} Question
 * @property {string} line Questions on different lines do not wait for each other.
 * @property {string} path
 * @property {string | Uint8Array<ArrayBuffer>} [body]
 * @property {AbortSignal} signal Stops the work.
 * @property {(share: number) => void} progress
 */

export const SILENT = "The workbench does not answer. Is battleodds serve still running?";

/**
 * @param {Question} question
 * @returns {Promise<{ok: boolean, file: Blob}>}
 */
export async function carry({ path, body, signal, progress }) {
  const ticket = crypto.randomUUID();
  const asking = setInterval(async () => {
    const reply = await fetch(`/api/progress?${ticket}`).catch(() => null);
    progress((await reply?.json()) ?? 0);
  }, 500);
  try {
    const method = body === undefined ? "GET" : "POST";
    const reply = await fetch(`/api/${path}?${ticket}`, { method, body, signal });
    return { ok: reply.ok, file: await reply.blob() };
  } finally {
    clearInterval(asking);
  }
}
