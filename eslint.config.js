import js from "@eslint/js";
import stylistic from "@stylistic/eslint-plugin";
import { defineConfig, globalIgnores } from "eslint/config";
import globals from "globals";
import typescript from "typescript-eslint";

const markup = ["innerHTML", "outerHTML", "insertAdjacentHTML", "setHTMLUnsafe"];

export default defineConfig(
  globalIgnores(["build/", "logs/", ".cache/", "client_sim/web/generated/"]),
  js.configs.recommended,
  { files: ["**/*.ts"], extends: [typescript.configs.recommended] },
  stylistic.configs.customize({
    quotes: "double",
    semi: true,
    braceStyle: "1tbs",
    arrowParens: true,
  }),
  {
    rules: {
      "@stylistic/list-style": "off",
      "@stylistic/max-len": ["error", { code: 100 }],
      "curly": "error",
      "eqeqeq": "error",
      "no-var": "error",
      "prefer-const": "error",
      "no-restricted-properties": [
        "error",
        ...markup.map((property) => ({ property, message: "Players' names must stay text." })),
      ],
    },
  },
  { files: ["server/**", "client_sim/**"], languageOptions: { globals: globals.browser } },
  // Tests run in Node, and hand functions to the browser.
  { files: ["tests/**"], languageOptions: { globals: { ...globals.node, ...globals.browser } } },
);
