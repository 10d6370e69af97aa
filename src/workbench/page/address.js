// The work, packed into the page's address.

const PACKED = "#study=";
/** Past this, an address is no study's. */
const MOST_BYTES = 8 << 20;

/** @param {Uint8Array} bytes A letter for each. */
export function letters(bytes) {
  return Array.from(bytes, (byte) => String.fromCharCode(byte)).join("");
}

/** @param {string} json */
export async function pack(json) {
  const packed = new Blob([json]).stream().pipeThrough(new CompressionStream("deflate"));
  const bytes = new Uint8Array(await new Response(packed).arrayBuffer());
  return PACKED + btoa(letters(bytes)).replaceAll("+", "-").replaceAll("/", "_").replace(/=+$/, "");
}

/**
 * The JSON in an address, of this release or the first. It throws if the address is damaged.
 * @param {string} hash
 */
export async function unpack(hash) {
  if (!hash.startsWith(PACKED)) return decodeURIComponent(hash.slice(1));
  const text = atob(hash.slice(PACKED.length).replaceAll("-", "+").replaceAll("_", "/"));
  const bytes = Uint8Array.from(text, (letter) => letter.charCodeAt(0));
  let room = MOST_BYTES;
  const capped = new TransformStream({
    transform(piece, next) {
      room -= piece.length;
      if (room < 0) throw new RangeError("the address holds too much");
      next.enqueue(piece);
    },
  });
  const unpacked = new Blob([bytes]).stream().pipeThrough(new DecompressionStream("deflate"));
  return new Response(unpacked.pipeThrough(capped)).text();
}
