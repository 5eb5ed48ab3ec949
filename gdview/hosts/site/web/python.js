/** The page's end of the worker. What the visitor does while Python is loading or busy waits here, in order. */

export class Python {
  /** Whether a request is under way. */
  busy = false;
  /** @type {Worker | undefined} */
  #worker;
  /** @type {object[]} */
  #inputs = [];
  /** @type {ArrayBuffer[]} */
  #files = [];
  #wanted = false;
  #ticket = "";

  /**
   * @param {() => {page: string, query: string}} address
   * @param {(news: {kind: string, page?: string, content?: any}) => void} onNews
   */
  constructor(address, onNews) {
    this.address = address;
    this.onNews = onNews;
  }

  /** Whether the answer under way is already out of date. */
  get behind() {
    return this.#wanted;
  }

  /** Whether the visitor has done anything that Python has yet to answer. */
  get pending() {
    return this.busy || this.#inputs.length > 0;
  }

  start() {
    if (this.#worker) return;
    this.#worker = new Worker(new URL("worker.js", import.meta.url), { type: "module" });
    this.#worker.onerror = () => this.onNews({ kind: "failed", content: "The worker did not start." });
    this.#worker.onmessage = ({ data }) => {
      if (data.kind === "done" || data.kind === "failed") this.busy = false;
      this.#send();
      this.onNews(data);
    };
    this.#send();
  }

  /**
   * Ask for the page at the present address, after an input if there is one.
   * @param {{messages?: object[], key?: string, value?: unknown}} [input]
   */
  request(input) {
    const isFile = input?.value instanceof ArrayBuffer;
    const file = isFile && { value: null, file: this.#files.push(/** @type {ArrayBuffer} */ (input.value)) - 1 };
    if (input) this.#inputs.push({ ...this.address(), ...input, ...file });
    this.#wanted = true;
    URL.revokeObjectURL(this.#ticket);
    this.#send();
  }

  #send() {
    if (this.busy || !this.#wanted || !this.#worker) return;
    [this.busy, this.#wanted, this.#ticket] = [true, false, URL.createObjectURL(new Blob(["wanted"]))];
    const [inputs, files] = [this.#inputs.splice(0), this.#files.splice(0)];
    this.#worker.postMessage({ ...this.address(), inputs, files, ticket: this.#ticket }, files);
  }
}
