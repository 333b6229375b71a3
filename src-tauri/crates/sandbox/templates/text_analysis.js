/* errand
{
  "kind": "tool",
  "name": "analyse_text",
  "description": "Count a text's words, and tell whether its mood is positive, negative or neutral.",
  "input_schema": { "type": "object", "properties": { "text": { "type": "string" } }, "required": ["text"] }
}
*/
const GOOD = ['good', 'great', 'best', 'love', 'excellent', 'happy', 'useful'];
const BAD = ['bad', 'poor', 'worst', 'hate', 'broken', 'sad', 'useless'];

const words = args.text.toLowerCase().match(/[\p{L}']+/gu) ?? [];
const score = words.filter((word) => GOOD.includes(word)).length - words.filter((word) => BAD.includes(word)).length;
return { words: words.length, score, sentiment: score > 0 ? 'positive' : score < 0 ? 'negative' : 'neutral' };
