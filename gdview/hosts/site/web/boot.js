/**
 * Starting Python. A first visit imports the lessons, and keeps a copy of Python's memory as it is just then, before it
 * has heard anything of the visitor. A later visit starts from that copy, in a third of the time.
 */

export const FOLDER = new URL("../../../python/", import.meta.url).href;
/** One copy is kept for each site. Its address has the version in it, so a rebuilt site does not find the old one. */
const [STORE, COPY] = [`gdlab ${new URL("../../..", FOLDER).pathname}`, `${FOLDER}memory`];

/** prepare.py says how it is packed. */
async function fetchLibrary() {
  const { body } = await fetch(`${FOLDER}library.bin`);
  const packed = new Uint8Array(await new Response(body?.pipeThrough(new DecompressionStream("gzip"))).arrayBuffer());
  let at = packed.indexOf(10) + 1;
  /** @type {{late: Record<string, string>, files: [string, number][]}} */
  const { late, files } = JSON.parse(new TextDecoder().decode(packed.subarray(0, at)));
  return { late, files: new Map(files.map(([name, size]) => [`/library/${name}`, packed.subarray(at, (at += size))])) };
}

async function findCopy() {
  return (await caches.match(COPY, { cacheName: STORE }))?.arrayBuffer();
}

/** @param {Uint8Array<ArrayBuffer>} memory */
async function keepCopy(memory) {
  await caches.delete(STORE);
  await (await caches.open(STORE)).put(COPY, new Response(memory));
}

/**
 * Compiled extensions are linked before Python starts, so that they lie at the same addresses on every visit.
 * @param {any} settings Emscripten's
 * @param {Map<string, Uint8Array<ArrayBuffer>>} files
 * @param {(settings: any) => Promise<any>} create
 */
async function withLibrary(settings, files, create) {
  const dynamicLibraries = [...files.keys()].filter((path) => path.endsWith(".so"));
  const locateFile = (/** @type {string} */ path) =>
    files.has(path) ? URL.createObjectURL(new Blob([files.get(path) ?? ""])) : FOLDER + path;
  const module = await create(Object.assign(settings, { dynamicLibraries, locateFile }));
  for (const [path, content] of files) {
    module.FS.mkdirTree(path.replace(/\/[^/]*$/, ""));
    module.FS.writeFile(path, dynamicLibraries.includes(path) ? "" : content, { canOwn: true });
  }
  if (settings.INITIAL_MEMORY) module.growMemory(settings.INITIAL_MEMORY); // Pyodide asks for room for the copy, in vain
  return module;
}

/** Python with start.py imported, and where the modules are that it lacks. */
export async function boot() {
  const [library, creator] = [fetchLibrary(), import(`${FOLDER}pyodide.asm.mjs`)];
  const isBlocked = () => undefined; // where storage is, every visit is a first one
  const [{ loadPyodide }, copy] = await Promise.all([import(`${FOLDER}pyodide.mjs`), findCopy().catch(isBlocked)]);
  const python = await loadPyodide({
    indexURL: FOLDER,
    createPyodideModule: async (/** @type {any} */ settings) =>
      withLibrary(settings, (await library).files, (await creator).default),
    ...(copy ? { _loadSnapshot: copy } : { _makeSnapshot: true }),
  });
  const { late } = await library;
  if (copy) return { python, late };
  python.runPython("import sys; sys.path.insert(0, '/library'); import gdview.hosts.site.start as start; start.load()");
  keepCopy(python.makeMemorySnapshot()).catch(isBlocked);
  return { python, late };
}
