// A pocket calculator, in which * and / come before + and -. Opened as calculator.html?fault,
// it mishandles repeated operators: "5 + +" adds the 5 to itself.
const faulty = new URLSearchParams(location.search).has("fault");
const display = /** @type {HTMLOutputElement} */ (document.querySelector("output"));

/** @type {Record<string, {rank: number, apply: (a: number, b: number) => number}>} */
const operators = {
  "+": { rank: 1, apply: (a, b) => a + b },
  "-": { rank: 1, apply: (a, b) => a - b },
  "*": { rank: 2, apply: (a, b) => a * b },
  "/": { rank: 2, apply: (a, b) => a / b },
};

/** @type {{left: number, sign: string}[]} */
let unfinished = [];
let typing = false;
let waiting = false;

/** @param {string} key An operator, or "=". */
function calculate(key) {
  const rank = key === "=" ? 0 : operators[key].rank;
  let value = Number(display.value);
  for (let last = unfinished.at(-1); last && operators[last.sign].rank >= rank; last = unfinished.at(-1)) {
    value = operators[last.sign].apply(last.left, value);
    unfinished.pop();
  }
  display.value = Number.isFinite(value) ? String(Number(value.toPrecision(12))) : "Error";
  [typing, waiting] = [false, key !== "="];
  if (waiting) unfinished.push({ left: value, sign: key });
}

/** @param {string} key */
function press(key) {
  if (key === "AC") {
    [unfinished, typing, waiting, display.value] = [[], false, false, "0"];
  } else if (display.value === "Error") {
    return;
  } else if (key === "=" || key in operators) {
    if (!waiting || (faulty && key !== "=")) calculate(key);
  } else if (!typing || display.value.length < 8) {
    display.value = typing && display.value !== "0" ? display.value + key : key;
    [typing, waiting] = [true, false];
  }
}

for (const button of document.querySelectorAll("button")) button.onclick = () => press(button.textContent ?? "");
