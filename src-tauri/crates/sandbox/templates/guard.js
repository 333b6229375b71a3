/* errand
{
  "kind": "handler",
  "name": "guard_passwords",
  "description": "Block file writes that contain a password.",
  "on": ["tool_call"]
}
*/
if (!['create_file', 'append_to_file', 'edit_file', 'replace_in_file'].includes(signal.name)) return skip();

const holdsOne = (text) => /pass(word|wd|phrase)["']?\s*(is\b|[:=])/i.test(text);
return Object.values(signal.arguments).some(holdsOne) ? emit({ block: 'The text seems to hold a password.' }) : skip();
