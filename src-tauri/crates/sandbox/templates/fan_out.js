/* errand
{
  "kind": "tool",
  "name": "compare_weather",
  "description": "Compare the weather in several cities, the warmest first.",
  "input_schema": {
    "type": "object",
    "properties": { "cities": { "type": "array", "items": { "type": "string" }, "maxItems": 20 } },
    "required": ["cities"]
  },
  "uses": ["get_weather"]
}
*/
async function look(city) {
  try {
    const { place, current } = await tools.get_weather({ city });
    return { place, temperature_c: current.temperature_c };
  } catch (error) {
    return { place: city, error: error.message };
  }
}

const rows = await Promise.all(args.cities.map(look));
return rows.sort((a, b) => (b.temperature_c ?? -999) - (a.temperature_c ?? -999));
