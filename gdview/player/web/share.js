/** @import {Player} from "./player.js" */
import { element } from "./dom.js";
import { snapshot } from "./snapshot.js";

const VIDEO_TYPES = ["video/mp4;codecs=avc1.42E01F", "video/webm"]; // slides take the first most readily
const VIDEO_WIDTH = 1280;
const LAST_FRAME_MS = 700;

/** Taking the lesson away: as a link, a picture or a video. */
export class Share {
  copy = element("button", { type: "button" }, "Copy link");
  #picture = element("button", { type: "button", title: "Download the picture" }, "PNG");
  #video = element("button", { type: "button", title: "Play from the start, and download a recording" }, "Video");
  #notice = element("div", { class: "gd-notice", popover: "", role: "status" });
  node = element("div", { class: "gd-row gd-share" }, this.copy, this.#picture, this.#video, this.#notice);
  /** The settings as Python spelt them; null if the data is too large to travel. @type {Record<string, string> | null} */
  link = null;
  /** @type {(() => void) | undefined} */
  onFrame;

  /** @param {Player} player */
  constructor(player) {
    this.player = player;
    this.#video.hidden = !window.MediaRecorder;
    this.copy.onclick = () => this.#copyLink();
    this.#picture.onclick = async () => {
      const { canvas, paint } = await snapshot(player.stage.node, player.theme, 2);
      paint(player.transport.count);
      canvas.toBlob((blob) => blob && save(blob, "png"));
    };
    this.#video.onclick = () => (this.onFrame ? player.clock.pause() : this.#record());
  }

  #copyLink() {
    const { clock, switches } = this.player;
    this.#notice.replaceChildren("Your table is too large for a link. Use “Save lesson”, under the player.");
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
    const { stage, theme, clock, transport } = this.player;
    const { canvas, paint } = await snapshot(stage.node, theme, VIDEO_WIDTH / stage.node.offsetWidth);
    const mimeType = VIDEO_TYPES.find((type) => MediaRecorder.isTypeSupported(type));
    const recorder = new MediaRecorder(canvas.captureStream(30), { mimeType, videoBitsPerSecond: 5e6 });
    recorder.ondataavailable = ({ data }) => save(data, data.type.includes("mp4") ? "mp4" : "webm");
    this.onFrame = () => {
      paint(transport.count);
      if (clock.playing) return;
      this.onFrame = undefined;
      this.#video.textContent = "Video";
      // A canvas that is not painted yields no frames, so keep painting to hold the last one.
      const holding = setInterval(() => paint(transport.count), 50);
      setTimeout(() => {
        clearInterval(holding);
        recorder.stop();
      }, LAST_FRAME_MS);
    };
    this.#video.textContent = "Stop";
    recorder.start();
    clock.play(0);
  }
}

/**
 * @param {Blob} blob
 * @param {string} extension
 */
function save(blob, extension) {
  const href = URL.createObjectURL(blob);
  element("a", { href, download: `gradient-descent.${extension}` }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}
