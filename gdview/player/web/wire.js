/**
 * Read what gdview/wire.py packed.
 * @param {Uint8Array} bytes
 * @returns {any}
 */
export function unpack(bytes) {
  const { buffer } = new Uint8Array(bytes); // a copy, because float64s must start on a multiple of 8
  const length = new DataView(buffer).getUint32(0, true);
  const numbers = new Float64Array(buffer, 4 + length);
  return JSON.parse(new TextDecoder().decode(new Uint8Array(buffer, 4, length)), (_, value) => {
    if (value?.$at === undefined) return value;
    /** @type {number[]} */
    const shape = value.shape;
    return { shape, data: numbers.subarray(value.$at, value.$at + shape.reduce((a, b) => a * b, 1)) };
  });
}
