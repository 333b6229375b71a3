/* errand
{
  "kind": "handler",
  "name": "find_entities",
  "description": "Pull the dates and amounts out of each message, for the model.",
  "on": ["user_message"]
}
*/
const dates = signal.text.match(/\b\d{4}-\d\d-\d\d\b/g) ?? [];
const amounts = signal.text.match(/[$€£]\s?\d+(?:[.,]\d+)*/g) ?? [];
if (dates.length + amounts.length === 0) return skip();

store.set('found', (store.get('found') ?? 0) + dates.length + amounts.length);
return emit({ context: JSON.stringify({ dates, amounts }), raise: { type: 'entities', data: { dates, amounts } } });
