import js from "@eslint/js";

export default [
    js.configs.recommended,
    {
        files: ["Sonotrace.js"],
        languageOptions: { ecmaVersion: 5, sourceType: "script", globals: { studio: "readonly" } },
    },
];
