/**
 * Shows the tree of elements.py. A node that is there already is brought up to date, so that focus and typing survive.
 * @typedef {{type: string, key: string, active: boolean, children?: Spec[]} & Record<string, any>} Spec
 * @typedef {{node: HTMLElement, holder?: HTMLElement, show?: (spec: any) => unknown}} Part
 */
import { element, segments, write } from "../../../player/web/dom.js";
import { FIELDS } from "./fields.js";
import { writeProse } from "./prose.js";

export class View {
  /** Where the player goes. */
  slot = element("div", { class: "ui-slot" });
  /** @type {WeakMap<Element, Part & {key: string}>} */
  #parts = new WeakMap();

  /**
   * @param {HTMLElement} main
   * @param {HTMLElement} sidebar
   * @param {(key: string, value?: unknown) => void} send
   * @param {(page: string, label: string) => HTMLAnchorElement} linkTo
   * @param {URL} root
   */
  constructor(main, sidebar, send, linkTo, root) {
    this.main = main;
    this.sidebar = sidebar;
    this.send = send;
    this.linkTo = linkTo;
    this.root = root;
  }

  /**
   * @param {Spec[]} specs
   * @param {boolean} whole false for only the beginning of a page, which leaves the rest as it is
   */
  show(specs, whole) {
    const sidebars = specs.filter(({ type }) => type === "sidebar");
    this.#update(
      this.main,
      specs.filter((spec) => !sidebars.includes(spec)),
      whole,
    );
    if (whole)
      this.#update(
        this.sidebar,
        sidebars.flatMap(({ children }) => children ?? []),
        whole,
      );
  }

  /**
   * @param {HTMLElement} parent
   * @param {Spec[]} specs
   * @param {boolean} whole
   */
  #update(parent, specs, whole) {
    const old = new Map([...parent.children].map((node) => [this.#parts.get(node)?.key, this.#parts.get(node)]));
    const parts = specs.map((spec) => old.get(spec.key) ?? { ...this.#make(spec), key: spec.key });
    const kept = new Set(parts.map(({ node }) => node));
    for (const part of old.values()) if (part && whole && !kept.has(part.node)) part.node.remove();
    parts.forEach((part, i) => {
      this.#parts.set(part.node, part);
      if (!parent.contains(part.node)) i ? parts[i - 1].node.after(part.node) : parent.prepend(part.node);
      if (part.holder) this.#update(part.holder, specs[i].children ?? [], whole || i < parts.length - 1);
      part.show?.(specs[i]);
    });
  }

  /**
   * @param {Spec} spec
   * @returns {Part}
   */
  #make(spec) {
    const { type, key, name, label } = spec;
    const node = element("div", { class: `ui-${type}`, "data-name": name ?? "" });
    switch (type) {
      case "html":
        return { node, show: ({ html }) => node.dataset.html !== html && (node.innerHTML = node.dataset.html = html) };
      case "markdown":
        node.dataset.name = spec.style;
        return { node, show: ({ text }) => writeProse(node, text) };
      case "field": {
        const control = FIELDS[spec.kind](/** @type {any} */ (spec), (value) => this.send(key, value));
        control.node.className = `ui-field ui-${spec.kind}-field`;
        return control;
      }
      case "button": {
        const button = element("button", {
          type: "button",
          class: `ui-${spec.style ?? "usual"}`,
        });
        button.onclick = () => this.send(key);
        if (spec.shortcut) button.ariaKeyShortcuts = spec.shortcut;
        const show = (/** @type {Spec} */ now) => {
          button.disabled = !now.active;
          if (now.style === "link") writeProse(button, now.label, true);
          else write(button, now.label);
        };
        return { node: button, show };
      }
      case "link": {
        // A frame may not be allowed to open tabs.
        const link = element("a", { class: "ui-usual", target: window.top === window ? "_blank" : "_self" }, label);
        return { node: link, show: ({ address }) => (link.href = addressOnSite(new URL(address, this.root))) };
      }
      case "address": {
        const field = element("input", { type: "text", readonly: "", "aria-label": label });
        field.onfocus = () => field.select();
        return { node: field, show: ({ address }) => (field.value = addressOnSite(new URL(address, this.root))) };
      }
      case "pagelink":
        node.append(this.linkTo(spec.page, label));
        return { node };
      case "progress":
        return {
          node,
          show: (now) =>
            node.replaceChildren(element("label", {}, now.label, element("progress", { value: now.share }))),
        };
      case "folded":
        return { node: element("details", {}, element("summary", {}, name), node), holder: node };
      case "tabs":
        return this.#tabs(node, spec.tabs);
      case "dialog":
        return this.#dialog(node, spec);
    }
    return name === "player" ? { node: this.slot } : { node, holder: node };
  }

  /**
   * @param {HTMLElement} holder
   * @param {string[]} names
   */
  #tabs(holder, names) {
    let chosen = names[0];
    const show = () => {
      bar.show(chosen);
      for (const tab of /** @type {Iterable<HTMLElement>} */ (holder.children))
        tab.hidden = tab.dataset.name !== chosen;
    };
    const bar = segments(
      "Ways",
      Object.fromEntries(names.map((name) => [name, name])),
      (name) => ((chosen = name), show()),
    );
    holder.className = "";
    return { node: element("div", { class: "ui-ways" }, bar.node, holder), holder, show };
  }

  /**
   * @param {HTMLElement} holder
   * @param {Spec} spec
   */
  #dialog(holder, { key, name }) {
    const close = element("button", { type: "button", "aria-label": "Close" }, "×");
    const node = element("dialog", { "aria-label": name }, element("h2", {}, name), close, holder);
    let opened = false;
    close.onclick = () => node.close();
    node.onclose = () => (node.remove(), this.send(key));
    return { node, holder, show: () => opened || ((opened = true), node.showModal()) };
  }
}

/** Each page is a folder here. @param {URL} url */
const addressOnSite = (url) => Object.assign(url, { pathname: url.pathname.replace(/\/?$/, "/") }).href;
