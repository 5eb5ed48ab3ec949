/** The player in a page of its own, which gdview/player/offline.py writes. There is no Python to send edits to. */
import { Player } from "./player.js";
import { usePlotly } from "./plotly.js";
import { unpack } from "./wire.js";

const text = document.getElementById("lesson")?.textContent ?? "";
const { scenery, motion, ladder } = unpack(Uint8Array.from(atob(text), (character) => character.charCodeAt(0)));
usePlotly(Reflect.get(window, "Plotly"));
const player = new Player(null);
document.querySelector("main")?.append(player.root);
player.show(scenery, motion);
player.setLadder(ladder ? { ...ladder, dials: null } : undefined);
