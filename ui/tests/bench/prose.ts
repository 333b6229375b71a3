export const COMMON_WORDS =
  `the of and to a in is you that it for on with as are this be at or have from by not can if will
your an but all we use one there which when so what more about up out do no time file like then how also into some
make new only first would other these data need work each may see way here should two any than get set most just now
after day year good want because over try between before where same change find run help name number list example`.split(
    /\s+/,
  );

/** Japanese and Chinese, most of them two characters long. */
export const CJK_WORDS =
  `今日 時間 東京 天気 会議 問題 確認 仕事 予定 場所 電車 資料 説明 必要 変更 結果 我们 可以 工作 北京 文件 需要
知道 现在 学习 计划 数据 方法 朋友 旅行 です ます から まで という ありがとう ください 为什么 怎么样 没关系`.split(
    /\s+/,
  );

const VOCABULARY_SIZE = 50_000;
const CJK_SHARE = 0.05;
const STARTS = 'b c d f g h k l m n p r s t v w br ch cl pr sh st th tr'.split(' ');
const ENDS = 'a e i o u an en in on ar er or al es it ou'.split(' ');

/** Made-up text, the same for the same seed. Its words follow Zipf's law, as those of real text do. */
export class Prose {
  #state: number;

  constructor(seed: number) {
    this.#state = Math.imul(seed + 1, 0x9e3779b1);
  }

  /** From 0 to `limit`, which is left out. */
  below(limit: number): number {
    return Math.floor(this.#fraction() * limit);
  }

  pick(choices: string[]): string {
    return choices[this.below(choices.length)] ?? '';
  }

  word(): string {
    return this.#byRank(VOCABULARY);
  }

  words(count: number): string {
    return Array.from({ length: count }, () => this.word()).join(' ');
  }

  question(): string {
    return this.#fraction() < CJK_SHARE ? this.#cjkSentence() : `${this.words(4 + this.below(24))}?`;
  }

  /** Markdown of about eighty words. */
  reply(): string {
    if (this.#fraction() < CJK_SHARE) return Array.from({ length: 4 }, () => this.#cjkSentence()).join('');
    const extra = [() => this.code(6), () => this.list(), () => this.paragraph(), () => ''][this.below(4)]?.();
    return `${this.paragraph()}\n\n${extra ?? ''}`.trim();
  }

  paragraph(): string {
    const sentence = () => `${this.words(6 + this.below(16))}.`;
    return `**${this.words(2)}** ${Array.from({ length: 2 + this.below(5) }, sentence).join(' ')}`;
  }

  list(): string {
    return Array.from({ length: 3 + this.below(4) }, () => `- \`${this.word()}\` ${this.words(6)}`).join('\n');
  }

  code(lines: number): string {
    const line = (_: unknown, index: number) =>
      index % 6 === 0
        ? `def ${this.word()}_${this.word()}(items, limit=${this.below(100)}):`
        : `    ${this.word()} = items.get("${this.word()}", ${this.below(1000)})  # ${this.words(2)}`;
    return ['```python', ...Array.from({ length: lines }, line), '```'].join('\n');
  }

  #cjkSentence(): string {
    return `${Array.from({ length: 5 + this.below(12) }, () => this.#byRank(CJK_WORDS)).join('')}。`;
  }

  /** A rank whose logarithm is uniform comes up in inverse proportion to itself. */
  #byRank(words: string[]): string {
    return words[Math.floor((words.length + 1) ** this.#fraction()) - 1] ?? '';
  }

  /** Mulberry32. */
  #fraction(): number {
    this.#state = (this.#state + 0x6d2b79f5) | 0;
    let mixed = Math.imul(this.#state ^ (this.#state >>> 15), this.#state | 1);
    mixed ^= mixed + Math.imul(mixed ^ (mixed >>> 7), mixed | 61);
    return ((mixed ^ (mixed >>> 14)) >>> 0) / 2 ** 32;
  }
}

/** The commonest first. */
export const VOCABULARY = vocabulary();

function vocabulary(): string[] {
  const [prose, words] = [new Prose(0), new Set(COMMON_WORDS)];
  const syllable = () => prose.pick(STARTS) + prose.pick(ENDS);
  while (words.size < VOCABULARY_SIZE) words.add(Array.from({ length: 2 + prose.below(2) }, syllable).join(''));
  return [...words];
}
