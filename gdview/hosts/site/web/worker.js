/** Python, in a worker. python.js is the other end, and start.py is what it runs. */
import { FOLDER, boot } from "./boot.js";

const LOOK_EVERY = 120; // milliseconds: looking at the ticket takes a few
const scope = /** @type {any} */ (self);

/** The address of a blob that the page revokes when it has something newer. A busy worker can hear in no other way. */
let ticket = "";
let nextLook = 0;

/** A request that waits for its answer, as Python must. @param {string} url */
function fetchNow(url) {
  const request = new XMLHttpRequest();
  request.open("GET", url, false);
  request.responseType = "arraybuffer";
  request.send();
  if (request.status !== 200) throw new Error(`${url} gave ${request.status}`);
  return request.response;
}

/**
 * Report progress, and say whether to go on.
 * @param {number} step
 * @param {number} steps 0 between one piece of work and the next
 */
function isWanted(step, steps) {
  if (performance.now() < nextLook) return true;
  nextLook = performance.now() + LOOK_EVERY;
  if (steps) scope.postMessage({ kind: "progress", content: [step, steps] });
  try {
    return Boolean(fetchNow(ticket));
  } catch {
    return false;
  }
}

/**
 * @param {string} kind
 * @param {any} content JSON, or Python's bytes
 */
function post(kind, content) {
  if (typeof content === "string") return scope.postMessage({ kind, ...JSON.parse(content) });
  const bytes = content.toJs();
  scope.postMessage({ kind, content: bytes }, [bytes.buffer]);
}

async function start() {
  const { python, late } = await boot();
  const fetchPackage = (/** @type {string} */ name) => fetchNow(`${FOLDER}${name}.zip`);
  return python.pyimport("gdview.hosts.site.start").start(late, fetchPackage, post, isWanted);
}

const started = start();
scope.onmessage = async (/** @type {MessageEvent} */ { data }) => {
  try {
    const request = await started;
    [ticket, nextLook] = [data.ticket, performance.now() + LOOK_EVERY];
    request(data.page, data.query, JSON.stringify(data.inputs), data.files);
    scope.postMessage({ kind: "done" });
  } catch (error) {
    scope.postMessage({ kind: "failed", content: String(error) });
  }
};
