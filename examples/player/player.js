const songBytes = 256 * 1024;
const rangeBytes = songBytes / 4;
const patience = 600;
const backOff = 300;

/** @param {string} id */
const byId = (id) => /** @type {HTMLInputElement} */ (document.getElementById(id));

let current = "home";
let previous = "home";

/** @param {string} screen */
function show(screen) {
  byId(current).hidden = true;
  [previous, current] = [current, screen];
  byId(current).hidden = false;
}

/**
 * Fetches one range, and tries again without a word if it fails or takes too long.
 * @param {string} song
 * @param {number} from
 */
async function fetchRange(song, from) {
  for (let query = ""; ; query = "?retry") {
    const controller = new AbortController();
    const timer = setTimeout(() => controller.abort(), patience);
    try {
      const headers = { Range: `bytes=${from}-${from + rangeBytes - 1}` };
      const response = await fetch(`audio/${encodeURIComponent(song)}${query}`, { headers, signal: controller.signal });
      return await response.arrayBuffer();
    } catch {
      await new Promise((resolve) => setTimeout(resolve, backOff));
    } finally {
      clearTimeout(timer);
    }
  }
}

for (const button of document.querySelectorAll("button")) {
  const screen = button.dataset.to;
  if (screen) button.onclick = () => show(screen);
}
byId("back").onclick = () => show(previous);
byId("pause").onclick = () => (byId("status").value = byId("status").value === "Playing" ? "Paused" : "Playing");
byId("query").oninput = () => {
  byId("play").hidden = byId("query").value === "";
  byId("play").textContent = `Play song ${byId("query").value}`;
};
byId("play").onclick = async () => {
  const song = byId("query").value;
  const started = performance.now();
  byId("query").value = "";
  byId("play").hidden = true;
  byId("song").textContent = `Song ${song}`;
  byId("status").value = "Loading";
  show("playing");
  for (let from = 0; from < songBytes; from += rangeBytes) await fetchRange(song, from);
  console.log(`buffered in ${Math.round(performance.now() - started)} ms`);
  byId("status").value = "Playing";
};
