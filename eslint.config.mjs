import js from "@eslint/js";
import globals from "globals";

export default [
  { ignores: [".cache/", "guispec-out/", "**/testdata/"] },
  js.configs.recommended,
  { linterOptions: { reportUnusedDisableDirectives: "error" } },
  { files: ["**/*.js"], languageOptions: { sourceType: "script", globals: globals.browser } },
  { files: ["examples/chat/*.js", "examples/player/*.js", "internal/authoring/ui/page/*.js"], languageOptions: { sourceType: "module" } },
  {
    files: ["internal/lab/components/pages/*.{js,jsx}"],
    languageOptions: { sourceType: "module", globals: globals.browser, parserOptions: { ecmaFeatures: { jsx: true } } },
    // ESLint does not count a tag as a use of its component.
    rules: { "no-unused-vars": ["error", { varsIgnorePattern: "^[A-Z]", argsIgnorePattern: "^[A-Z]" }] },
  },
  { files: ["editors/*.cjs"], languageOptions: { globals: globals.node } },
  // A Node script that drives a browser also holds functions that run in the page.
  { files: ["**/*.mjs"], languageOptions: { globals: { ...globals.node, ...globals.browser } } },
];
