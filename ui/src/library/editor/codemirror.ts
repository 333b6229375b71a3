import { defaultKeymap, history, historyKeymap } from '@codemirror/commands';
import { javascriptLanguage } from '@codemirror/lang-javascript';
import { jsonLanguage } from '@codemirror/lang-json';
import { bracketMatching, HighlightStyle, indentOnInput, syntaxHighlighting } from '@codemirror/language';
import { EditorView, highlightSpecialChars, keymap, lineNumbers } from '@codemirror/view';
import { tags } from '@lezer/highlight';

const LANGUAGES = { javascript: javascriptLanguage, json: jsonLanguage };

const COLOURS = HighlightStyle.define([
  { tag: tags.keyword, color: 'var(--code-keyword)' },
  { tag: [tags.string, tags.regexp], color: 'var(--code-string)' },
  { tag: [tags.number, tags.bool, tags.null], color: 'var(--code-number)' },
  { tag: [tags.propertyName, tags.function(tags.variableName)], color: 'var(--code-name)' },
  { tag: tags.comment, color: 'var(--muted)' },
]);

const THEME = EditorView.theme({
  '&': { maxHeight: 'max(220px, 50vh)' },
  '&.cm-focused': { outline: 'none' },
  '.cm-scroller': { font: 'var(--text-xs) / 1.65 var(--font-mono)' },
  '.cm-content': { padding: '6px 0', caretColor: 'var(--text)' },
  '.cm-gutters': { minWidth: '5ch', justifyContent: 'end', border: 'none', background: 'none', color: 'var(--muted)' },
});

export interface EditorOptions {
  text: string;
  label: string;
  language: keyof typeof LANGUAGES;
  onchange: (text: string) => void;
}

/**
 * The page's CSP refuses the style element that CodeMirror adds to a document. In a shadow root it uses an adopted
 * stylesheet instead. Tab is left alone, so that the keyboard can leave.
 */
export function mountEditor(host: HTMLElement, { text, label, language, onchange }: EditorOptions): EditorView {
  const root = host.attachShadow({ mode: 'open' });
  return new EditorView({
    root,
    parent: root,
    doc: text,
    extensions: [
      LANGUAGES[language],
      THEME,
      syntaxHighlighting(COLOURS),
      lineNumbers(),
      history(),
      indentOnInput(),
      bracketMatching(),
      highlightSpecialChars(),
      keymap.of([...defaultKeymap, ...historyKeymap]),
      EditorView.lineWrapping,
      EditorView.contentAttributes.of({ 'aria-label': label, tabindex: '0' }),
      EditorView.updateListener.of(({ docChanged, state }) => {
        if (docChanged) onchange(state.doc.toString());
      }),
    ],
  });
}
