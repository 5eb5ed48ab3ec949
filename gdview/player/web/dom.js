/**
 * Make an element. Text only ever goes in as text.
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Record<string, string>} attributes
 * @param {(Node | string)[]} children
 */
export function element(tag, attributes = {}, ...children) {
  const node = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) node.setAttribute(name, value);
  node.append(...children);
  return node;
}

/**
 * Writing text that is already there would still cost a layout.
 * @param {Node} node
 * @param {string} text
 */
export function write(node, text) {
  if (node.textContent !== text) node.textContent = text;
}

/**
 * Size a canvas for the display's pixels, and return a context that draws in CSS pixels.
 * @param {HTMLCanvasElement} canvas
 * @param {number[]} size
 */
export function fitted(canvas, size) {
  const [width, height] = size.map((length) => Math.round(length * devicePixelRatio));
  if (canvas.width !== width || canvas.height !== height) Object.assign(canvas, { width, height });
  const context = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));
  context.setTransform(width / size[0], 0, 0, height / size[1], 0, 0);
  return context;
}

/**
 * A row of buttons of which one is pressed.
 * @param {string} name
 * @param {Record<string, string>} options labels by value
 * @param {(value: string) => void} onChoose
 */
export function segments(name, options, onChoose) {
  const buttons = Object.entries(options).map(([value, label]) => {
    const button = element("button", { type: "button", value }, label);
    button.onclick = () => onChoose(value);
    return button;
  });
  return {
    buttons,
    node: element("div", { class: "gd-segments", role: "group", "aria-label": name }, ...buttons),
    /** @param {string} value */
    show: (value) => buttons.forEach((button) => (button.ariaPressed = String(button.value === value))),
  };
}

/**
 * Download something.
 * @param {Blob} blob
 * @param {string} name
 */
export function save(blob, name) {
  const href = URL.createObjectURL(blob);
  element("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

/** The name of a track, which is also the name of its colour in lower case. @param {number} track */
export const letter = (track) => "ABCDEFG"[track];
