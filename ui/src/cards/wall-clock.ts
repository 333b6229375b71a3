// A card's times are those on the wall at its place. Reading and writing them as UTC keeps the reader's zone out.

function formatter(options: Intl.DateTimeFormatOptions): (time: string) => string {
  let format: Intl.DateTimeFormat | undefined;
  return (time) => {
    format ??= new Intl.DateTimeFormat(undefined, { ...options, timeZone: 'UTC' });
    const date = new Date(`${time.slice(0, 10)}T${time.slice(11, 16) || '00:00'}Z`);
    return Number.isNaN(date.getTime()) ? time : format.format(date);
  };
}

export const clockTime = formatter({ hour: 'numeric', minute: '2-digit' });
export const clockHour = formatter({ hour: 'numeric' });
export const weekday = formatter({ weekday: 'short' });
export const shortDate = formatter({ day: 'numeric', month: 'short' });
export const fullDate = formatter({ day: 'numeric', month: 'short', year: 'numeric' });
export const longDate = formatter({ weekday: 'long', day: 'numeric', month: 'long' });

/** Rust spells a time as 17:00, where the reader may be used to 5:00 PM. */
export function withLocalClock(text: string): string {
  return text.replace(/\b([01]\d|2[0-3]):[0-5]\d\b(?!:)/g, (time) =>
    clockTime(`2000-01-01T${time}`).replace(' ', '\u00a0'),
  );
}

/** `UTC+9` or `UTC−3:30`, from a time in RFC 3339. */
export function utcOffset(time: string): string {
  const [, sign, hours = '00', minutes = '00'] = /([+-])(\d\d):(\d\d)$/.exec(time) ?? [];
  if (hours === '00' && minutes === '00') return 'UTC';
  return `UTC${sign === '-' ? '−' : '+'}${Number(hours)}${minutes === '00' ? '' : `:${minutes}`}`;
}
