// The page of `corpuscle serve`. It keeps a WebSocket to the window, and offers its saved files.

const TAKEN_OVER = 4000;
const ENDED = 4001;
/** The server sends something every 3 s, so a link that is silent for this long has dropped. */
const LONGEST_SILENCE_MS = 15000;
const LONGEST_PAUSE_MS = 3000;

const [stage, downloads, status] = ["window", "downloads", "status"].map((id) =>
  document.getElementById(id),
);
const token = new URLSearchParams(location.search).get("token");
const pageName = Math.random().toString(36).slice(2);
const remote = new RemoteWindow(stage, { showState, tell: (words) => showStatus(words, "Close") });
let latestDownload = null;

/** Relative to the page, so that it holds under a proxy's path too. */
function address(path, query) {
  return new URL(`${path}?${new URLSearchParams({ token, ...query })}`, location.href);
}

/** Shows words over the window, with a button if that has a label. Without words it hides them. */
function showStatus(words, label, onClick = () => showStatus()) {
  status.hidden = !words;
  status.querySelector("p").textContent = words;
  const button = status.querySelector("button");
  Object.assign(button, { hidden: !label, textContent: label, onclick: onClick });
  if (!words) remote.focus();
}

function showState({ title, downloads: files }) {
  if (title) document.title = title;
  const latest = files[0]?.number ?? 0;
  if (latest === latestDownload) return;
  downloads.hidden = latest === 0;
  downloads.open = latestDownload !== null;
  latestDownload = latest;
  const items = files.map(({ number, name, bytes }) => {
    const [item, link] = [document.createElement("li"), document.createElement("a")];
    const href = address("download", { file: number });
    const size = bytes < 1e6 ? `${Math.ceil(bytes / 1e3)} kB` : `${(bytes / 1e6).toFixed(1)} MB`;
    item.append(Object.assign(link, { href, download: name, textContent: name }), ` ${size}`);
    return item;
  });
  downloads.querySelector("ul").replaceChildren(...items);
}

/** A WebSocket does not tell why it was refused, but a plain request does. */
async function isRefused() {
  const signal = AbortSignal.timeout(LONGEST_PAUSE_MS);
  return fetch(address("./"), { signal }).then(({ status: code }) => code === 403, () => false);
}

/** `failures` counts the attempts since the link dropped. With none, the user has asked. */
function connect(failures = 0) {
  const url = address("socket", { page: pageName, ...(failures > 0 && { again: 1 }) });
  url.protocol = url.protocol.replace("http", "ws");
  const socket = Object.assign(new WebSocket(url), { binaryType: "arraybuffer" });
  let watchdog;

  const end = async ({ code } = {}) => {
    if (!socket.onclose) return;
    socket.onopen = socket.onmessage = socket.onclose = null;
    socket.close();
    clearTimeout(watchdog);
    remote.connect(null);
    stage.classList.add("detached");
    if (code === ENDED) return showStatus("Corpuscle has closed.");
    if (code === TAKEN_OVER) {
      return showStatus("Another page has taken over this window.", "Use it here", () => connect());
    }
    showStatus("The link to Corpuscle is down. Reconnecting…");
    if (failures > 0 && (await isRefused())) {
      return showStatus("Corpuscle has been started again. Open the new address that it printed.");
    }
    setTimeout(connect, Math.min(100 * 2 ** failures, LONGEST_PAUSE_MS), failures + 1);
  };
  const noteLife = () => {
    clearTimeout(watchdog);
    watchdog = setTimeout(end, LONGEST_SILENCE_MS);
  };
  socket.onclose = end;
  socket.onopen = () => remote.connect((text) => socket.send(text));
  socket.onmessage = ({ data }) => {
    noteLife();
    if (data.byteLength === 0) return;
    if (stage.classList.contains("detached")) showStatus();
    stage.classList.remove("detached");
    failures = 0;
    remote.receive(data).catch(() => end());
  };
  if (failures === 0) showStatus("Connecting to Corpuscle…");
  noteLife();
}

stage.addEventListener("pointerdown", () => (downloads.open = false));
downloads.addEventListener("click", ({ target }) => {
  if (target.matches("a")) downloads.open = false;
  remote.focus();
});
connect();
