/** Reading what gdview/scene/wire.py wrote. */

/** @type {Record<string, new (buffer: any, at: number, count: number) => ArrayLike<number>>} */
const KINDS = { uint8: Uint8Array, float32: Float32Array, float64: Float64Array };

/**
 * The JSON at the head of some bytes, and where it ends.
 * @param {Uint8Array} bytes
 * @param {(key: string, value: any, end: number) => any} revive
 */
function header(bytes, revive = (_, value) => value) {
  const end = 4 + new DataView(bytes.buffer, bytes.byteOffset).getUint32(0, true);
  return [JSON.parse(new TextDecoder().decode(bytes.subarray(4, end)), (key, value) => revive(key, value, end)), end];
}

/**
 * @param {Uint8Array} bytes at the start of their buffer, because float64s must start on a multiple of 8
 * @returns {any}
 */
export function unpack(bytes) {
  return header(bytes, (_, value, end) => {
    if (value?.$at === undefined) return value;
    /** @type {number[]} */
    const shape = value.shape;
    const [{ buffer }, at, count] = [bytes, end + value.$at, shape.reduce((a, b) => a * b, 1)];
    const data = new KINDS[value.kind](buffer, at, count);
    return { shape, data: data instanceof Float64Array ? data : new Float64Array(data) };
  })[0];
}

/** Puts deliveries together. Each leaves out the blocks that the one before it had. */
export class Receiver {
  /** @type {Map<string, Uint8Array>} */
  #blocks = new Map();
  /** The last parts, so that an unchanged one stays the same object. @type {Map<string, any>} */
  #parts = new Map();

  /**
   * @param {Uint8Array} bytes
   * @returns {{reply: any, parts: Record<string, any> | null}} no parts if a delivery was missed
   */
  open(bytes) {
    const [{ reply, parts, sizes }, end] = header(bytes);
    let at = end;
    for (const [name, size] of sizes) this.#blocks.set(name, bytes.slice(at, (at += size)));
    /** @type {[string, string[]][]} */
    const lists = Object.entries(parts);
    const needed = new Set(lists.flatMap(([, names]) => names));
    for (const name of this.#blocks.keys()) if (!needed.has(name)) this.#blocks.delete(name);
    if (this.#blocks.size < needed.size) return { reply, parts: null };
    this.#parts = new Map(lists.map(([, names]) => [`${names}`, this.#parts.get(`${names}`) ?? this.#join(names)]));
    return { reply, parts: Object.fromEntries(lists.map(([part, names]) => [part, this.#parts.get(`${names}`)])) };
  }

  /** @param {string[]} names */
  #join(names) {
    const blocks = names.map((name) => /** @type {Uint8Array} */ (this.#blocks.get(name)));
    const whole = new Uint8Array(blocks.reduce((size, block) => size + block.length, 0));
    blocks.reduce((at, block) => (whole.set(block, at), at + block.length), 0);
    return unpack(whole);
  }
}
