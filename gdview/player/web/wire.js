/**
 * Read what gdview/wire.py packed.
 * @param {Uint8Array} bytes
 * @returns {any}
 */
export function unpack(bytes) {
  const { buffer } = new Uint8Array(bytes); // a copy, because float64s must start on a multiple of 8
  const length = new DataView(buffer).getUint32(0, true);
  return JSON.parse(new TextDecoder().decode(new Uint8Array(buffer, 4, length)), (_, value) => {
    if (value?.$at === undefined) return value;
    /** @type {number[]} */
    const shape = value.shape;
    const [at, count] = [4 + length + value.$at, shape.reduce((a, b) => a * b, 1)];
    return {
      shape,
      data: value.bytes ? new Float64Array(new Uint8Array(buffer, at, count)) : new Float64Array(buffer, at, count),
    };
  });
}
