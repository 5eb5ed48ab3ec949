/**
 * `gdview.ui`'s fields, as native controls.
 * @typedef {{label: string, value: any, options: [any, string][], step: number, placeholder: string | null,
 *   help: string | null, is_refused: boolean, is_whole: boolean, submit: string, kind: string,
 *   bounds: number[]}} Field
 * @typedef {{node: HTMLElement, show: (field: Field) => void}} Control
 * @typedef {(field: Field, send: (value: unknown) => void) => Control} Maker
 */
import { element } from "../../../player/web/dom.js";

const MOST_BYTES = 50e6; // gdcore.tables.MAX_BYTES

/**
 * Something typed. What has been typed and not yet sent is never overwritten.
 * @param {"input" | "textarea"} tag
 * @param {string} type
 * @returns {Maker}
 */
const typed = (tag, type) => (first, send) => {
  const input = /** @type {HTMLInputElement} */ (element(tag, { type, autocomplete: "off", spellcheck: "false" }));
  const name = element("span");
  const submit = element("button", { type: "button", class: "ui-primary" }, first.submit);
  let isTyping = false;
  const commit = () => {
    const number = first.is_whole ? Math.round(input.valueAsNumber) : input.valueAsNumber;
    isTyping = Boolean(first.submit);
    send(type === "number" && input.value ? number : input.value);
  };
  input.oninput = () => (isTyping = true);
  input.onchange = () => first.submit || commit();
  input.onkeydown = ({ key }) => void (key === "Enter" && first.submit && tag === "input" && commit());
  input.onpaste = () => tag === "textarea" && !first.submit && setTimeout(commit);
  submit.onclick = commit;
  return {
    node: element("div", {}, element("label", {}, name, input), ...(first.submit ? [submit] : [])),
    show({ label, value, step, placeholder, help, is_refused }) {
      name.textContent = label;
      Object.assign(input, { placeholder: placeholder ?? "", title: help ?? "" });
      if (!isTyping && !is_refused) input.value = value ?? "";
      // The arrows move by `step` from this value, where they would otherwise go to its multiples.
      if (type === "number") Object.assign(input, { step, defaultValue: value ?? "" });
    },
  };
};

/**
 * Options that are all on show.
 * @param {"radio" | "checkbox"} type
 * @returns {Maker}
 */
const ticked = (type) => (first, send) => {
  const [node, name] = [element("fieldset"), Math.random().toString(36)];
  let options = "";
  /** @type {Map<HTMLInputElement, unknown>} */
  let values = new Map();
  const commit = () => {
    const chosen = [...values].filter(([input]) => input.checked).map(([, value]) => value);
    send(type === "radio" ? (chosen[0] ?? null) : chosen);
  };
  const submit = Object.assign(element("button", { type: "button", class: "ui-primary" }, first.submit), {
    onclick: commit,
  });
  node.onchange = () => first.submit || commit();
  return {
    node: element("div", {}, node, ...(first.submit ? [submit] : [])),
    show(field) {
      if (options !== JSON.stringify(field.options)) {
        options = JSON.stringify(field.options);
        values = new Map(field.options.map(([value]) => [element("input", { type, name }), value]));
        const labels = [...values.keys()].map((input, i) => element("label", {}, input, field.options[i][1]));
        node.replaceChildren(element("legend", {}, field.label), element("div", {}, ...labels));
      }
      if (!field.submit) for (const [input, value] of values) input.checked = [field.value].flat().includes(value);
    },
  };
};

/** @type {Record<string, Maker>} */
export const FIELDS = {
  text: typed("input", "text"),
  number: typed("input", "number"),
  area: typed("textarea", "text"),
  radio: ticked("radio"),
  segments: ticked("radio"),
  several: ticked("checkbox"),

  choice(_, send) {
    const [select, name] = [element("select"), element("span")];
    let listed = "";
    return {
      node: element("div", {}, element("label", {}, name, select)),
      show({ label, value, options, placeholder }) {
        const index = options.findIndex(([each]) => each === value);
        const labels = [...options.map(([, words]) => words), ...(placeholder || index < 0 ? [placeholder ?? ""] : [])];
        // An open list would close if it were rebuilt.
        if (listed !== JSON.stringify(labels)) select.replaceChildren(...labels.map((words) => new Option(words)));
        [listed, name.textContent, select.ariaLabel] = [JSON.stringify(labels), label, label];
        select.selectedIndex = index < 0 ? options.length : index;
        select.onchange = () => send(options[select.selectedIndex]?.[0] ?? null);
      },
    };
  },

  /** It sends each value that it passes, so that the picture follows the hand. */
  slider({ label, bounds }, send) {
    const input = element("input", { type: "range", min: `${bounds[0]}`, max: `${bounds[1]}`, "aria-label": label });
    const name = element("span");
    const write = () => (name.textContent = `${label}: ${input.value}`);
    input.oninput = () => (write(), send(input.valueAsNumber));
    return {
      node: element("div", {}, element("label", {}, name, input)),
      show({ value }) {
        if (!input.matches(":active")) input.value = value;
        write();
      },
    };
  },

  toggle({ label }, send) {
    const input = element("input", { type: "checkbox" });
    input.onchange = () => send(input.checked);
    return {
      node: element("div", {}, element("label", {}, input, label)),
      show: ({ value }) => (input.checked = value),
    };
  },

  file({ label }, send) {
    const [input, notice] = [
      element("input", { type: "file" }),
      element("p", { class: "gd-too-large", role: "alert" }),
    ];
    input.onclick = () => (input.value = ""); // so that the same file can be chosen again
    input.onchange = async () => {
      const [file] = input.files ?? [];
      const words = `This file is ${Math.ceil(file?.size / 1e6)} MB, and the limit is ${MOST_BYTES / 1e6} MB.`;
      notice.textContent = file?.size > MOST_BYTES ? words : "";
      if (file?.size <= MOST_BYTES) send(await file.arrayBuffer());
    };
    return { node: element("div", {}, element("label", {}, element("span", {}, label), input), notice), show() {} };
  },

  /** A grid of text, with an empty row at its end for more. Its value is the cells that it began with. */
  cells({ label }, send) {
    const table = element("table", { "aria-label": label });
    let [begun, names] = ["", /** @type {string[]} */ ([])];
    const addRow = (/** @type {(name: string) => string} */ value) => {
      const inputs = names.map((name) =>
        element("input", { "aria-label": `${name}, row ${table.rows.length}`, value: value(name) }),
      );
      table.append(element("tr", {}, ...inputs.map((input) => element("td", {}, input))));
    };
    table.oninput = ({ target }) => table.lastChild?.contains(/** @type {Node} */ (target)) && addRow(() => "");
    table.onchange = () => {
      const rows = [...table.rows].slice(1, -1).map((row) => [...row.querySelectorAll("input")]);
      send(names.map((name, i) => [name, rows.map((row) => row[i].value)]));
    };
    return {
      node: element("div", {}, table),
      show({ value, options }) {
        if (begun === JSON.stringify(value)) return;
        [begun, names] = [JSON.stringify(value), options.map(([name]) => name)];
        table.replaceChildren(element("tr", {}, ...names.map((name) => element("th", {}, name))));
        for (let row = 0; row <= value[names[0]].length; row++) addRow((name) => value[name][row] ?? "");
      },
    };
  },
};
