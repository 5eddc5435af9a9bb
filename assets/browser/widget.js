// The window as a notebook's widget, in the form that anywidget takes. python/corpuscle/_widget.py
// is the other side.

function render({ model, el }) {
  const [stage, status, words, button] = ["div", "div", "span", "button"].map((tag) =>
    document.createElement(tag),
  );
  el.classList.add("corpuscle-view");
  stage.className = "corpuscle-stage";
  status.className = "corpuscle-status";
  status.append(words, button);
  el.append(stage, status);
  // The notebook's own shortcuts and menu would take these first.
  stage.dataset.lmSuppressShortcuts = stage.dataset.jpSuppressContextMenu = "true";
  for (const type of ["keydown", "mousedown", "contextmenu", "dblclick", "paste", "drop"]) {
    stage.addEventListener(type, (event) => event.stopPropagation());
  }

  const say = (text, label, onclick = () => say()) => {
    status.hidden = !text;
    words.textContent = text;
    Object.assign(button, { hidden: !label, textContent: label, onclick });
  };
  const remote = new RemoteWindow(stage, { showState() {}, tell: (text) => say(text, "Close") });
  let page = null; // the name of this connection
  let granted = null; // the latest of ours that the kernel has taken up
  let isLive = false;
  const setLive = (value) => el.classList.toggle("corpuscle-live", (isLive = value));

  const connect = () => {
    const name = (page = Math.random().toString(36).slice(2));
    say("Waiting for the kernel…");
    model.send({ type: "connect", page });
    remote.connect((text) => model.send({ type: "message", page: name, text }));
  };
  const detach = (text, label) => {
    page = null;
    setLive(false);
    remote.connect(null);
    say(text, label, connect);
  };
  const yieldToOther = () => detach("The window is shown in another output.", "Use it here");
  const follow = () => {
    if (!model.get("is_open")) detach("The window is closed. view.open() opens it again.");
    else if (!page) yieldToOther();
  };
  model.on("change:is_open", follow);
  model.on("change:page", () => {
    if (model.get("page") === page) granted = page;
    else if (page && granted === page) yieldToOther();
  });
  model.on("msg:custom", (content, [view]) => {
    if (content.page !== page) return;
    if (!isLive) say();
    setLive(true);
    remote.receive(view.buffer.slice(view.byteOffset, view.byteOffset + view.byteLength));
  });
  model.get("is_open") ? connect() : follow();
  return () => page && model.send({ type: "leave", page });
}

export default { render };
