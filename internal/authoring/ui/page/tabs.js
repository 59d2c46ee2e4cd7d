// The five steps, as tabs. The later ones open once a spec is chosen.

import { act, announce, byId, enable } from "./dom.js";
import { remember } from "./memory.js";
import { hear, state } from "./state.js";

const steps = ["app", "snapshot", "spec", "strings", "run"];
let current = "app";

/** @param {string} step */
export function go(step) {
  if (step !== "app" && !state.file.path) {
    announce("Choose the app and the spec file first.");
    return;
  }
  current = step;
  remember({ step });
  draw();
  focusStep();
}

export const focusStep = () => byId(`tab-${current}`).focus();

function draw() {
  for (const step of steps) {
    const tab = byId(`tab-${step}`);
    tab.setAttribute("aria-selected", String(step === current));
    tab.tabIndex = step === current ? 0 : -1;
    enable(tab, step === "app" || state.file.path !== "");
    byId(`step-${step}`).hidden = step !== current;
  }
}

for (const step of steps) act(`tab-${step}`, () => go(step));
for (const button of document.querySelectorAll("button")) {
  const step = button.dataset.go;
  if (step) act(button, () => go(step));
}
byId("tabs").addEventListener("keydown", (event) => {
  const at = steps.indexOf(current);
  const to = { ArrowLeft: at - 1, ArrowRight: at + 1, Home: 0, End: -1 }[event.key];
  if (to === undefined || event.altKey) return;
  event.preventDefault();
  go(steps[(to + steps.length) % steps.length]);
});
hear("opened", draw);
draw();
