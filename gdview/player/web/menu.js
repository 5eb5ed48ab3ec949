/** @import {Player} from "./player.js" @import {Motion} from "./scene.js" */
import { element, save } from "./dom.js";
import { keyList } from "./keys.js";
import { snapshot } from "./snapshot.js";

const VIDEO_TYPES = ["video/mp4;codecs=avc1.42E01F", "video/webm"]; // slides take the first most readily
const VIDEO_WIDTH = 1280;
const LAST_FRAME_MS = 700;

/** The one menu: ways to take the lesson away, and the list of keys. */
export class Menu {
  #button = element("button", { type: "button" }, "Menu");
  #list = element("div", { class: "gd-menu", popover: "" });
  #stop = element("button", { type: "button", hidden: "" }, "Stop recording");
  #notice = element("div", { class: "gd-notice", popover: "", role: "status" });
  node = element("div", { class: "gd-row gd-share" }, this.#stop, this.#button, this.#list, this.#notice);
  /** The settings as Python spelt them; null if the data is too large to travel. @type {Record<string, string> | null} */
  link = null;
  /** @type {(() => void) | undefined} */
  onFrame;

  /**
   * @param {Player} player
   * @param {((command: string) => void) | null} command
   */
  constructor(player, command) {
    this.player = player;
    this.#button.popoverTargetElement = this.#list;
    this.#stop.onclick = () => player.clock.pause();
    this.#button.onclick = () => {
      const { right, top } = this.#button.getBoundingClientRect();
      this.#list.style.inset = `auto ${Math.max(4, innerWidth - Math.max(right, 320))}px ${innerHeight - top + 4}px auto`;
    };
    const copy = this.#item("Copy link", "Opens with these settings, at this step", () => this.#copyLink());
    this.#item("PNG", "The pictures as they are now", () => this.#photograph());
    this.#item("Video", "Plays from the start, and records", () => this.#record()).hidden = !window.MediaRecorder;
    /** Those that need Python, and a lesson of the page's own. */
    this.served = [
      copy,
      this.#item("Offline page", "One file that plays with no server", () => command?.("offline")),
      this.#item("Save lesson", "These settings and your data", () => command?.("save")),
      this.#item("Open a saved lesson", "From a file that you saved here", () => command?.("open")),
    ];
    this.#item("Keys", "What the keyboard does", () => {
      this.#notice.replaceChildren(...keyList(Boolean(player.edit)));
      this.#notice.showPopover();
    });
  }

  /** @param {Motion} motion */
  set({ link, borrowed }) {
    this.link = link;
    for (const item of this.served) item.hidden = !this.player.edit || Boolean(borrowed);
  }

  /**
   * @param {string} name
   * @param {string} about
   * @param {() => unknown} act
   */
  #item(name, about, act) {
    const item = element("button", { type: "button", "data-about": about, "aria-label": name, title: about }, name);
    item.onclick = () => (this.#list.hidePopover(), act());
    return this.#list.appendChild(item);
  }

  async #photograph() {
    const { stage, theme, transport } = this.player;
    const { canvas, paint } = await snapshot(stage.node, theme, 2);
    paint(transport.count);
    canvas.toBlob((blob) => blob && save(blob, "gradient-descent.png"));
  }

  #copyLink() {
    const { clock, switches } = this.player;
    this.#notice.replaceChildren("Your table is too large for a link. Use “Save lesson”, in the menu.");
    this.#notice.showPopover();
    if (!this.link) return;
    const query = new URLSearchParams({ ...this.link, ...switches.positions, at: String(clock.step) });
    const field = element("input", { readonly: "", "aria-label": "Link" });
    field.value = `${location.origin}${location.pathname}?${String(query).replace(/%2C/g, ",")}`;
    this.#notice.replaceChildren(field);
    field.focus();
    field.select();
    // The clipboard API is withheld on plain http, which is how a classroom reaches a server.
    const copied = document.execCommand("copy") ? "Copied." : "Copy this link.";
    const words = `${copied} It opens at this step${this.link.table ? ", and contains your table" : ""}.`;
    this.#notice.prepend(words);
    field.title = words; // read out with the field, which has the focus
  }

  async #record() {
    if (this.onFrame) return;
    const { stage, theme, clock, transport } = this.player;
    const { canvas, paint } = await snapshot(stage.node, theme, VIDEO_WIDTH / stage.node.offsetWidth);
    const mimeType = VIDEO_TYPES.find((type) => MediaRecorder.isTypeSupported(type));
    const recorder = new MediaRecorder(canvas.captureStream(30), { mimeType, videoBitsPerSecond: 5e6 });
    recorder.ondataavailable = ({ data }) =>
      save(data, `gradient-descent.${data.type.includes("mp4") ? "mp4" : "webm"}`);
    this.onFrame = () => {
      paint(transport.count);
      if (clock.playing) return;
      this.onFrame = undefined;
      this.#stop.hidden = true;
      // A canvas that is not painted yields no frames, so keep painting to hold the last one.
      const holding = setInterval(() => paint(transport.count), 50);
      setTimeout(() => {
        clearInterval(holding);
        recorder.stop();
      }, LAST_FRAME_MS);
    };
    this.#stop.hidden = false;
    recorder.start();
    clock.play(0);
  }
}
