import type { MarkdownIt } from 'markdown-it';

const BOX = /^\[([ xX])\] /;

/** Turns the `[ ]` or `[x]` that starts a list's item into a box. */
export function tasks(markdown: MarkdownIt): void {
  markdown.core.ruler.push('tasks', ({ tokens, Token }) => {
    tokens.forEach((token, index) => {
      const [item, text] = [tokens[index - 2], token.children?.[0]];
      const mark = BOX.exec(token.content)?.[1];
      if (!mark || item?.type !== 'list_item_open' || text?.type !== 'text' || !BOX.test(text.content)) return;
      item.attrSet('class', 'task');
      text.content = text.content.replace(BOX, '');
      token.children?.unshift(new Token(mark === ' ' ? 'open_task' : 'done_task', '', 0));
    });
  });
  markdown.renderer.rules.open_task = () => '<span class="box" role="img" aria-label="To do"></span>';
  markdown.renderer.rules.done_task = () => '<span class="box done" role="img" aria-label="Done"></span>';
}
