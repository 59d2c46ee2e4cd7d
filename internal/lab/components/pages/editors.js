import * as monaco from "monaco-editor";
import { basicSetup, EditorView } from "codemirror";
import { python } from "@codemirror/lang-python";
import { changed } from "./order.js";
import "./layout.css";

document.getElementById("root").innerHTML = `
<main>
  <section><h2>Monaco</h2><div id="monaco" style="height: 240px"></div></section>
  <section><h2>CodeMirror</h2><div id="codemirror"></div></section>
  <aside>
    <label>Stored script <output id="script"></output></label>
    <label>Stored helper <output id="helper"></output></label>
  </aside>
</main>`;

let sources = { script: "start = 0", helper: "limit = 9" };

// As JSON, a source shows its line breaks and its spaces.
function store(changes) {
  sources = changed(sources, changes);
  for (const [name, source] of Object.entries(sources)) document.getElementById(name).value = JSON.stringify(source);
}
store({});

self.MonacoEnvironment = { getWorker: () => new Worker("editor.worker.js", { type: "module" }) };
const script = monaco.editor.create(document.getElementById("monaco"), { value: sources.script, language: "python", ariaLabel: "Script" });
script.onDidChangeModelContent(() => store({ script: script.getValue() }));

new EditorView({
  parent: document.getElementById("codemirror"),
  doc: sources.helper,
  extensions: [
    basicSetup,
    python(),
    EditorView.contentAttributes.of({ "aria-label": "Helper" }),
    EditorView.updateListener.of((update) => update.docChanged && store({ helper: update.state.doc.toString() })),
  ],
});
