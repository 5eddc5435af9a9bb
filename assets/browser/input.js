// Turns the browser's events into the inputs of app/serve/messages.hpp.

const MOST_MESSAGE_BYTES = 256 * 1024;
const MOST_TYPED_CHARACTERS = 256;

/** Command on a Mac counts as Ctrl. Windows reports AltGr as Ctrl and Alt, which it is not. */
function modifiersOf(event) {
  const isAltGraph = event.getModifierState("AltGraph");
  return {
    ctrl: (event.ctrlKey && !isAltGraph) || event.metaKey,
    shift: event.shiftKey,
    alt: event.altKey && !isAltGraph,
  };
}

/** ImGui's name for a key. A letter goes by the layout, or by its place if that is not Latin. */
function keyNameOf({ key, code }) {
  const symbols = { " ": "Space", "=": "Equal", "+": "Equal", "-": "Minus" };
  if (/^[a-z]$/i.test(key)) return key.toUpperCase();
  if (Object.hasOwn(symbols, key)) return symbols[key];
  if (/^Digit\d$/.test(code) || (/^Key.$/.test(code) && /^\p{L}$/u.test(key))) return code.at(-1);
  return key.replace(/^Arrow(.+)/, "$1Arrow");
}

/** Reloading, full screen, tabs, the address bar and the tools, and pasting, which has an event. */
function belongsToBrowser(name, { ctrl, shift }) {
  if (["F5", "F6", "F11"].includes(name) || (shift && name === "Insert")) return true;
  return ctrl && (/^([LNRTVW\d]|Tab|Page.+)$/.test(name) || (shift && /^[CIJK]$/.test(name)));
}

function forwardPointer(canvas, keyboard, send) {
  const point = (event, more) => {
    const box = canvas.getBoundingClientRect();
    send({
      type: "pointer",
      x: Math.round(((event.clientX - box.left) * canvas.width) / box.width),
      y: Math.round(((event.clientY - box.top) * canvas.height) / box.height),
      buttons: event.buttons & 7,
      ...modifiersOf(event),
      ...more,
    });
  };
  for (const type of ["pointerdown", "pointermove", "pointerup"]) {
    canvas.addEventListener(type, (event) => event.isPrimary && point(event));
  }
  canvas.addEventListener("pointerdown", (event) => {
    canvas.setPointerCapture(event.pointerId); // so that a drag may leave the page
    keyboard.focus({ preventScroll: true });
  });
  for (const type of ["pointerleave", "pointercancel"]) {
    canvas.addEventListener(type, () => send({ type: "pointer", buttons: 0 }));
  }
  // These would move the focus, open a menu, or on Linux paste with the middle button.
  for (const type of ["mousedown", "mouseup", "auxclick", "contextmenu"]) {
    canvas.addEventListener(type, (event) => event.preventDefault());
  }
  const turn = (event) => {
    event.preventDefault();
    const notch = [100, 3, 1][event.deltaMode]; // in pixels, lines or pages
    const notches = (delta) => Math.max(-100, Math.min(-delta / notch, 100));
    point(event, { wheel_x: notches(event.deltaX), wheel_y: notches(event.deltaY) });
  };
  canvas.addEventListener("wheel", turn, { passive: false });
}

/** `keyboard` is an unseen text area, through which accents and input methods work as usual. */
function forwardKeys(keyboard, send, tell) {
  let held = {};
  const hold = (modifiers, name = "") => {
    held = modifiers;
    send({ type: "key", name, ...held });
  };
  keyboard.addEventListener("keydown", (event) => {
    if (event.isComposing || ["Dead", "Process"].includes(event.key)) return;
    const [name, modifiers] = [keyNameOf(event), modifiersOf(event)];
    if (belongsToBrowser(name, modifiers)) return hold(modifiers);
    if (modifiers.ctrl || [...event.key].length > 1) event.preventDefault();
    hold(modifiers, name);
  });
  keyboard.addEventListener("keyup", (event) => {
    if (/^(Control|Shift|Alt|Meta)$/.test(event.key)) hold(modifiersOf(event));
  });
  keyboard.addEventListener("blur", () => hold({}));

  const type = (event) => {
    if (event.isComposing) return;
    const characters = [...keyboard.value.toWellFormed()];
    keyboard.value = "";
    while (characters.length > 0) {
      const text = characters.splice(0, MOST_TYPED_CHARACTERS).join("");
      send({ type: "text", text, shift: held.shift });
    }
  };
  keyboard.addEventListener("input", type);
  keyboard.addEventListener("compositionend", type);
  keyboard.addEventListener("paste", (event) => {
    event.preventDefault();
    const text = event.clipboardData.getData("text/plain").toWellFormed();
    const message = { type: "paste", text, ...held };
    if (new Blob([JSON.stringify(message)]).size <= MOST_MESSAGE_BYTES) send(message);
    else tell("That text is too long to paste. The limit is 256 KiB.");
  });
}

function refuseDrops(element, tell) {
  element.addEventListener("dragover", (event) => event.preventDefault());
  element.addEventListener("drop", (event) => {
    event.preventDefault(); // or the browser would leave the page for the file
    tell("Corpuscle reads files on the machine where it runs. Copy yours there, and press Ctrl+O.");
  });
}
