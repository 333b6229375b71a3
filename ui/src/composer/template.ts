/** The addresses of resources with parts to fill in: RFC 6570, for values that are plain text. */

const EXPRESSION = /\{([+#./;?&]?)([^{}]+)\}/g;

/** What an operator writes before its first value, and between values. */
const JOINS: Record<string, [first: string, between: string]> = {
  '#': ['#', ','],
  '.': ['.', '.'],
  '/': ['/', '/'],
  ';': [';', ';'],
  '?': ['?', '&'],
  '&': ['&', '&'],
};

function variables(list: string) {
  return list.split(',').map((variable) => {
    const [name = '', length] = variable.replace(/\*$/, '').split(':');
    return { name, length: length ? Number(length) : undefined, isList: variable.endsWith('*') };
  });
}

function isNamed(operator: string): boolean {
  return /[;?&]/.test(operator);
}

export function templateParts(template: string): { name: string; required: boolean }[] {
  return [...template.matchAll(EXPRESSION)]
    .flatMap(([, operator = '', list = '']) =>
      variables(list).map(({ name }) => ({ name, required: !isNamed(operator) && operator !== '#' })),
    )
    .filter(({ name }, index, all) => all.findIndex((part) => part.name === name) === index);
}

export function fillTemplate(template: string, values: Record<string, string>): string {
  return template.replace(EXPRESSION, (_, operator: string, list: string) => {
    const [first, between] = JOINS[operator] ?? ['', ','];
    const encode = /[+#]/.test(operator) ? encodeURI : encodeURIComponent;
    const filled = variables(list).flatMap(({ name, length, isList }) => {
      const value = Array.from(values[name] ?? '')
        .slice(0, length)
        .join('');
      if (value === '') return [];
      if (isList && operator === '/') return value.split('/').map(encode);
      return isNamed(operator) ? `${name}=${encode(value)}` : encode(value);
    });
    return filled.length > 0 ? first + filled.join(between) : '';
  });
}
