// For the JavaScript outside this folder. ESLint runs it from the repository's root.
import js from '@eslint/js';
import { defineConfig } from 'eslint/config';
import ts from 'typescript-eslint';

const globals = (names) => Object.fromEntries(names.split(' ').map((name) => [name, 'readonly']));

export default defineConfig(
  js.configs.recommended,
  { rules: { eqeqeq: ['error', 'smart'] } },
  { files: ['scripts/**'], languageOptions: { globals: globals('process console') } },
  {
    // A script is the body of an async function, which only this parser takes.
    files: ['src-tauri/**'],
    languageOptions: {
      parser: ts.parser,
      globals: globals('tools args signal state store emit skip console performance'),
    },
  },
);
