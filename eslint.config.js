import js from "@eslint/js";
import { defineConfig, globalIgnores } from "eslint/config";
import globals from "globals";
import typescript from "typescript-eslint";

const FOR_NODE = ["*.js", "benchmarks/**", "examples/node/**", "tests/**"];

export default defineConfig(
  globalIgnores([".venv", "build", "**/dist"]),
  js.configs.recommended,
  {
    rules: {
      eqeqeq: ["error", "always", { null: "ignore" }],
      "no-unused-vars": ["error", { ignoreRestSiblings: true }],
      "no-var": "error",
      "prefer-const": ["error", { destructuring: "all" }],
    },
  },
  { files: FOR_NODE, languageOptions: { globals: globals.node } },
  { ignores: FOR_NODE, languageOptions: { globals: globals.browser } },
  {
    files: ["**/*.ts"],
    extends: [typescript.configs.recommended],
    rules: { "@typescript-eslint/no-explicit-any": "off" }, // a world with no types allows anything
  },
);
