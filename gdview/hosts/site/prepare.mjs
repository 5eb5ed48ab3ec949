/** Runs prepare.py in Pyodide. The arguments are the folders of Pyodide, of the library, and for the results. */
import { argv, exit } from "node:process";
import { pathToFileURL } from "node:url";

const [runtime, library, output] = argv.slice(2);
try {
  const { loadPyodide } = await import(pathToFileURL(`${runtime}/pyodide.mjs`).href);
  const python = await loadPyodide({ env: { PYTHONDONTWRITEBYTECODE: "1" } });
  python.mountNodeFS("/library", library);
  python.mountNodeFS("/output", output);
  python.pyimport("sys").path.insert(0, "/library");
  python.pyimport("gdview.hosts.site.prepare").prepare("/output");
} catch (error) {
  console.error(error.message); // Node would print a megabyte of Pyodide's own source
  exit(1);
}
