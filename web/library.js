// Calls the library's WebAssembly, whose side of this is src/lib.rs.

/**
 * @param {WebAssembly.Module} module
 * @param {(share: number) => void} advance Told of each share of the work that is done.
 */
export async function load(module, advance) {
  /** @type {WebAssembly.Imports} */
  const imports = { page: { advance } };
  // The workbook reader's crates bring wasm-bindgen's own imports with them, and never call them.
  for (const { module: from, name } of WebAssembly.Module.imports(module)) {
    (imports[from] ??= {})[name] ??= () => {
      throw new Error(`the library called ${name}, which the page lacks`);
    };
  }
  const instance = await WebAssembly.instantiate(module, imports);
  const { memory, message, answer } = /** @type {any} */ (instance.exports);
  /** Memory moves as it grows, so each view of it is fresh. @param {number} length */
  const view = (length) => {
    const start = message(length) >>> 0;
    return new Uint8Array(memory.buffer, start, length);
  };
  return (/** @type {string} */ path, /** @type {string | Uint8Array} */ body = "") => {
    const [head, rest] = [`${path}\n`, body].map((part) =>
      typeof part === "string" ? new TextEncoder().encode(part) : part,
    );
    const question = view(head.length + rest.length);
    question.set(head);
    question.set(rest, head.length);
    const reply = view(answer());
    const end = reply.indexOf(10);
    const line = new TextDecoder().decode(reply.subarray(0, end));
    return { ok: line.startsWith("200"), type: line.slice(4), bytes: reply.slice(end + 1) };
  };
}
