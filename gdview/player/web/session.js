/**
 * The player, fed by Python's deliveries. Any host that has a Python to talk to uses this.
 * @import {Player} from "./player.js"
 * @import {Ladder} from "./scene.js"
 * @import {Tab} from "./tab.js"
 */
import { Receiver } from "./wire.js";

export class Session {
  #receivers = { picture: new Receiver(), rest: new Receiver() };
  /** The player, and the page whose settings it edits. @type {{player: Player, page: string} | undefined} */
  #live;
  #scenery = "";
  /** @type {{scenery: string, spec: Ladder} | undefined} */
  #ladder;
  /** @type {Element | null} */
  #focused = null;
  /** The player takes whatever height of the window the page's opening lines leave. */
  #leads = new ResizeObserver(([{ target }]) => this.#fitUnder(target));

  /**
   * @param {Tab} tab
   * @param {typeof Player} PlayerClass
   */
  constructor(tab, PlayerClass) {
    this.tab = tab;
    this.PlayerClass = PlayerClass;
    addEventListener("focusin", () => (this.#focused = document.activeElement));
    addEventListener("pointerdown", () => (this.#focused = null), true);
  }

  /**
   * @param {Uint8Array} bytes
   * @param {HTMLElement} parent
   * @param {Element | null} lead the page's opening lines
   */
  picture(bytes, parent, lead) {
    const { reply, parts } = this.#receivers.picture.open(bytes);
    const isCurrent = this.tab.acknowledge(reply) && reply.page === this.tab.page;
    if (isCurrent && !parts) this.tab.send({ resend: true });
    if (isCurrent) this.tab.showAddress(reply);
    if (isCurrent && parts) this.#show(reply, parts, true);
    if (this.#live?.page === reply.edits) this.#attach(parent, lead);
  }

  /** What can wait until the picture has gone: the slider's ladder, and what the tab keeps. @param {Uint8Array} bytes */
  rest(bytes) {
    const { reply, parts } = this.#receivers.rest.open(bytes);
    const isCurrent = this.tab.acknowledge(reply);
    if (isCurrent) this.tab.keep(reply);
    this.tab.take(reply);
    if (isCurrent && !parts) this.tab.send({ resend: true });
    if (isCurrent && parts) this.#setLadder({ scenery: reply.scenery, spec: parts.ladder });
  }

  /**
   * A picture that was made ahead for anyone, and so says nothing of this tab. Resolves once it is drawn.
   * @param {Uint8Array} bytes
   * @param {HTMLElement} parent
   * @param {Element | null} lead
   */
  showOpening(bytes, parent, lead) {
    const { reply, parts } = new Receiver().open(bytes);
    const drawn = this.#show(
      reply,
      { ...parts, motion: { ...parts?.motion, replays: this.tab.kept?.replays ?? 0 } },
      false,
    );
    this.#attach(parent, lead);
    return drawn;
  }

  /** @param {Uint8Array} bytes */
  showOpeningLadder(bytes) {
    const { reply, parts } = new Receiver().open(bytes);
    if (reply.scenery === this.#scenery) this.#setLadder({ scenery: reply.scenery, spec: parts?.ladder });
  }

  close() {
    this.#live?.player.destroy();
    this.#live = undefined;
  }

  /**
   * @param {{edits: string, scenery: string}} reply
   * @param {Record<string, any>} parts
   * @param {boolean} live whether Python is there to answer edits
   */
  #show({ edits: page, scenery }, parts, live) {
    const { tab } = this;
    if (this.#live?.page !== page) this.close();
    this.#live ??= {
      page,
      player: new this.PlayerClass(
        (edit) => tab.send({ page, edit }),
        (command) => tab.send({ command }),
      ),
    };
    const drawn = this.#live.player.show(parts.scenery, { ...parts.motion, live });
    this.#scenery = scenery;
    this.#setLadder(this.#ladder);
    return drawn;
  }

  /** The picture and the ladder arrive in either order. @param {{scenery: string, spec: Ladder} | undefined} ladder */
  #setLadder(ladder) {
    this.#ladder = ladder;
    this.#live?.player.setLadder(ladder?.scenery === this.#scenery ? ladder.spec : undefined);
  }

  /**
   * @param {HTMLElement} parent
   * @param {Element | null} lead
   */
  #attach(parent, lead) {
    const root = this.#live?.player.root;
    if (!root || !parent.isConnected || parent.contains(root)) return;
    parent.append(root);
    if (this.#focused instanceof HTMLElement && root.contains(this.#focused))
      this.#focused.focus({ preventScroll: true });
    this.#leads.disconnect();
    if (!lead) return;
    this.#fitUnder(lead); // at once, or the first picture would be drawn twice
    this.#leads.observe(lead);
  }

  /** @param {Element} lead */
  #fitUnder(lead) {
    const { height } = lead.getBoundingClientRect();
    this.#live?.player.root.style.setProperty("--above", `${Math.ceil(height)}px + 3.35rem`);
  }
}
