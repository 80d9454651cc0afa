import js from "@eslint/js";
import globals from "globals";

const markup = ["innerHTML", "outerHTML", "insertAdjacentHTML", "setHTMLUnsafe"];

export default [
  js.configs.recommended,
  {
    files: ["src/*.js"],
    languageOptions: { sourceType: "script" },
    rules: {
      // The scripts share one scope, which tsc checks as a whole.
      "no-undef": "off",
      "no-restricted-properties": [
        "error",
        ...markup.map((property) => ({ property, message: "Names stay text." })),
      ],
    },
  },
  { files: ["test/*.mjs"], languageOptions: { globals: { ...globals.node, ...globals.browser } } },
];
