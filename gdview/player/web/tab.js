/**
 * The visitor's work: edits that Python has not seen yet, the address bar, and what the tab keeps.
 * Python may forget the visitor at any moment, and is then told again. gdview/visit/tab.py is the other end.
 */
import { save } from "./dom.js";

const [KEPT, FILE] = ["gdlab kept", "gdlab file "];

/** sessionStorage, with a copy in memory for where that is full or blocked. */
class Shelf {
  /** Oldest first. @type {Map<string, string>} */
  items = new Map();

  constructor() {
    this.#store((storage) => (this.items = new Map(Object.entries(storage))));
  }

  /**
   * @param {string} key
   * @param {string} value
   */
  put(key, value) {
    if (this.items.get(key) === value) return;
    this.items.delete(key);
    this.items.set(key, value);
    const older = [...this.items.keys()].filter((other) => other.startsWith(FILE) && other !== key);
    while (!this.#store((storage) => storage.setItem(key, value)) && older.length)
      this.#store((storage) => storage.removeItem(older.shift() ?? "")) || older.splice(0);
  }

  /** Whether it worked. @param {(storage: Storage) => unknown} use */
  #store(use) {
    try {
      use(sessionStorage);
      return true;
    } catch {
      return false;
    }
  }
}

export class Tab {
  #shelf = new Shelf();
  /** Those that no reply has acknowledged. @type {Record<string, any>[]} */
  #messages = [];
  #count = 0;
  #downloaded = "";
  #connected = true;
  #root;

  /**
   * @param {string[]} pages the first is the front page
   * @param {URL} root the front page's address
   * @param {(messages: object[]) => void} post
   * @param {string} ending of each page's path
   */
  constructor(pages, root, post, ending = "") {
    this.ending = ending;
    this.pages = pages;
    this.#root = root;
    this.post = post;
    addEventListener("popstate", () => this.send(this.#address()));
    addEventListener("click", ({ target }) => {
      const preset = target instanceof Element && target.closest("[data-preset]")?.getAttribute("data-preset");
      if (preset) this.send({ page: this.page, preset });
    });
    if (this.#shelf.items.has(KEPT)) this.send(this.#introduction());
  }

  get page() {
    const name = location.pathname.slice(this.#root.pathname.length).split("/")[0];
    return this.pages.includes(name) ? name : this.pages[0];
  }

  /** What Python last asked the tab to keep. */
  get kept() {
    return JSON.parse(this.#shelf.items.get(KEPT) ?? "null");
  }

  /** Whether a page would open as it does for anyone. @param {string} page */
  isUntouched(page) {
    const { links = {}, behind = [] } = this.kept ?? {};
    const isSettled = !this.#messages.some((message) => message.edit || message.preset || message.open);
    return isSettled && !Object.keys(links[page] ?? {}).length && !behind.includes(page);
  }

  /** @param {string} page */
  pathOf = (page) => this.#root.pathname + (page === this.pages[0] ? "" : page + this.ending);

  /** @param {Record<string, unknown>} message */
  send(message) {
    this.#messages.push({ ...message, number: ++this.#count });
    if (this.#connected) this.post([...this.#messages]);
  }

  /** While the server is away, messages wait behind one that tells it everything again. @param {boolean} connected */
  setConnected(connected) {
    if (connected === this.#connected) return;
    this.#connected = connected;
    if (connected) return this.post([...this.#messages]);
    const waiting = this.#messages.splice(0).filter((message) => message.edit || message.preset || message.command);
    [this.#introduction(), ...waiting].forEach((message) => this.send(message));
  }

  /** Whether a reply has seen every message. Any other is already out of date. @param {{seen: number}} reply */
  acknowledge({ seen }) {
    const hadFiles = this.#messages.some((message) => message.files && message.number <= seen);
    this.#messages = this.#messages.filter((message) => message.number > seen);
    if (hadFiles && this.#connected) this.post([...this.#messages]); // or they would go with every later request
    return seen === this.#count;
  }

  /** @param {{query: string, isEdited: boolean, going: [string, string] | null}} reply */
  showAddress({ query, isEdited, going }) {
    if (going) {
      history.pushState({}, "", this.pathOf(going[0]) + (going[1] && `?${going[1]}`));
      dispatchEvent(new PopStateEvent("popstate"));
    } else if (String(new URLSearchParams(location.search)) !== String(new URLSearchParams(query)))
      history[isEdited ? "pushState" : "replaceState"]({}, "", location.pathname + (query && `?${query}`));
  }

  /**
   * Python offers a file that was asked for with every reply, until it is told that it has come.
   * @param {{download?: {name: string, text: string, token: string}}} reply
   */
  take({ download }) {
    if (!download || download.token === this.#downloaded) return;
    this.#downloaded = download.token;
    save(new Blob([download.text]), download.name);
    this.send({ command: "" });
  }

  /** @param {{kept?: object, files?: Record<string, string>, wanted?: string[]}} reply */
  keep({ kept, files = {}, wanted }) {
    for (const [name, packed] of Object.entries(files)) this.#shelf.put(FILE + name, packed);
    if (kept) this.#shelf.put(KEPT, JSON.stringify(kept));
    if (Object.keys(files).length) this.send({ held: this.#held() });
    const fetched = wanted?.map((name) => [name, this.#shelf.items.get(FILE + name) ?? null]);
    if (fetched) this.send({ files: Object.fromEntries(fetched) });
  }

  #address = () => ({ page: this.page, open: location.search.slice(1) });

  #held() {
    return [...this.#shelf.items.keys()].filter((key) => key.startsWith(FILE)).map((key) => key.slice(FILE.length));
  }

  #introduction() {
    return { ...this.#address(), kept: this.kept, held: this.#held(), resend: true };
  }
}
