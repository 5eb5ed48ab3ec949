// Instruments for benchmarks/browser.py, loaded into every page before its own scripts.
window.probes = {
  frames: 0,
  renders: 0,

  /** Resolve with the time once `ready()` holds and that frame has been painted. */
  painted: (ready) =>
    new Promise((resolve) => {
      const look = () => (ready() ? setTimeout(() => resolve(performance.now())) : requestAnimationFrame(look));
      requestAnimationFrame(look);
    }),

  /** Time from the next Enter or click until `ready()` is on screen. */
  arm(ready) {
    const note = (event) => (this.began = event.timeStamp);
    for (const type of ["keydown", "pointerup"]) addEventListener(type, note, { capture: true, once: true });
    this.elapsed = this.painted(ready).then((end) => end - this.began);
  },
};

// The player clears each overlay once a frame, and copies from WebGL once a render.
const { clearRect, drawImage } = CanvasRenderingContext2D.prototype;
CanvasRenderingContext2D.prototype.clearRect = function (...box) {
  if (this.canvas === document.querySelector(".gd-panel:not([hidden]) .gd-marks")) window.probes.frames++;
  clearRect.apply(this, box);
};
CanvasRenderingContext2D.prototype.drawImage = function (source, ...box) {
  if (source.isConnected) window.probes.renders++;
  drawImage.call(this, source, ...box);
};
