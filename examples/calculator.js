// A calculator for whole numbers. Opened as calculator.html?fault, it mishandles
// repeated operators: "5 + +" adds the 5 to itself.
const faulty = new URLSearchParams(location.search).has("fault");
const display = /** @type {HTMLOutputElement} */ (document.querySelector("output"));

/** @type {Record<string, (a: number, b: number) => number>} */
const operations = {
  "": (_, b) => b,
  "+": (a, b) => a + b,
  "-": (a, b) => a - b,
  "*": (a, b) => a * b,
  "/": (a, b) => Math.trunc(a / b),
};

let total = 0;
let pending = "";
let typing = false;

function calculate() {
  total = operations[pending](total, Number(display.value));
  display.value = Math.abs(total) < 1e8 ? String(total) : "Error";
}

/** @param {string} key */
function press(key) {
  if (key === "C") {
    [total, pending, typing, display.value] = [0, "", false, "0"];
  } else if (display.value === "Error") {
    return;
  } else if (key === "=" || key in operations) {
    if (typing || (faulty && key !== "=")) calculate();
    [pending, typing] = [key === "=" ? "" : key, false];
  } else if (!typing || display.value.length < 8) {
    display.value = typing && display.value !== "0" ? display.value + key : key;
    typing = true;
  }
}

for (const button of document.querySelectorAll("button")) button.onclick = () => press(button.textContent ?? "");
