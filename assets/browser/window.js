// Corpuscle's window in an element, over any transport. app/serve/messages.hpp is the other side.

class RemoteWindow {
  #element;
  #host;
  #canvas = document.createElement("canvas");
  #keyboard = document.createElement("textarea");
  #context = this.#canvas.getContext("2d", { alpha: false });
  #painting = Promise.resolve();
  #link = null;
  #isInView = true;

  /** `host` has `showState(state)`, and `tell(words)` for a message to the user. */
  constructor(element, host) {
    this.#element = element;
    this.#host = host;
    this.#canvas.style.cssText = "position: absolute; touch-action: none";
    this.#keyboard.style.cssText = "position: absolute; opacity: 0; width: 1px; height: 1px";
    this.#keyboard.ariaLabel = "Corpuscle";
    this.#keyboard.autocapitalize = "off";
    element.append(this.#keyboard, this.#canvas);

    const send = (input) => this.#sendInput(input);
    forwardPointer(this.#canvas, this.#keyboard, send);
    forwardKeys(this.#keyboard, send, host.tell);
    refuseDrops(element, host.tell);
    new ResizeObserver(() => this.#sendSize()).observe(element);
    new IntersectionObserver((changes) => {
      this.#isInView = changes.at(-1).isIntersecting;
      this.#sendSize();
    }).observe(element);
    document.addEventListener("visibilitychange", () => this.#sendSize());
    this.#watchDensity();
  }

  /** Starts a new connection, whose `send` takes a message's text. Null ends the present one. */
  connect(send) {
    this.#link = send && { send: (message) => send(JSON.stringify(message)), inputs: 0 };
    this.#canvas.ariaBusy = true;
    this.#sendSize();
  }

  focus() {
    this.#keyboard.focus({ preventScroll: true });
  }

  /** Takes an update as an ArrayBuffer. Its patches decode at once, and show in the order sent. */
  receive(buffer) {
    const [link, arrival, bytes] = [this.#link, performance.now(), new Uint8Array(buffer)];
    let start = bytes.indexOf(10) + 1;
    const update = JSON.parse(new TextDecoder().decode(bytes.subarray(0, start)));
    const decoding = update.patches.map(([, , , , isLossless, size]) => {
      const type = isLossless ? "image/png" : "image/jpeg";
      const blob = new Blob([bytes.subarray(start, (start += size))], { type });
      return createImageBitmap(blob, { colorSpaceConversion: "none" });
    });
    const painted = this.#painting.then(async () => {
      const bitmaps = await Promise.all(decoding);
      if (link === this.#link) this.#show(update, bitmaps);
      for (const bitmap of bitmaps) bitmap.close();
      link.send({ type: "painted", number: update.number, ms: performance.now() - arrival });
    });
    this.#painting = painted.catch(() => {});
    return painted;
  }

  #show({ width, height, inputs, exact, patches, state, copied }, bitmaps) {
    const canvas = this.#canvas;
    if (patches.length > 0 && (canvas.width !== width || canvas.height !== height)) {
      Object.assign(canvas, { width, height });
      this.#place();
    }
    patches.forEach((patch, i) => this.#context.drawImage(bitmaps[i], ...patch.slice(0, 4)));
    canvas.ariaBusy = !exact || inputs < this.#link.inputs;
    if (state) {
      canvas.style.cursor = state.cursor;
      this.#host.showState(state);
    }
    if (copied !== undefined) this.#copy(copied);
  }

  async #copy(text) {
    try {
      await navigator.clipboard.writeText(text);
    } catch {
      this.#host.tell("The browser did not let this page copy. Allow it to use the clipboard.");
    }
  }

  #sendInput(input) {
    if (!this.#link) return;
    this.#link.send(input);
    this.#link.inputs += 1;
    this.#canvas.ariaBusy = true;
  }

  /** The element's width and height, in pixels of the screen. */
  #room() {
    const { width, height } = this.#element.getBoundingClientRect();
    return [width, height].map((side) => Math.round(side * devicePixelRatio));
  }

  /** Centres the canvas with each of its pixels on one of the screen's, so that text is sharp. */
  #place() {
    const { width, height, style } = this.#canvas;
    const margin = (side, i) => Math.max((side - [width, height][i]) >> 1, 0);
    const [left, top] = this.#room().map(margin);
    for (const [key, pixels] of Object.entries({ left, top, width, height })) {
      style[key] = `${pixels / devicePixelRatio}px`;
    }
  }

  #sendSize() {
    const [width, height] = document.hidden || !this.#isInView ? [0, 0] : this.#room();
    this.#link?.send({ type: "size", width, height, density: devicePixelRatio });
    this.#place();
  }

  /** The density changes when the page moves to another screen, where its size may stay. */
  #watchDensity() {
    const onChange = () => {
      this.#sendSize();
      this.#watchDensity();
    };
    const present = matchMedia(`(resolution: ${devicePixelRatio}dppx)`);
    present.addEventListener("change", onChange, { once: true });
  }
}
